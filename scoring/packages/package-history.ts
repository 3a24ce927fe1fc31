import { keyOf, packageOf } from '../observation/endpoint-key.js';
import type { History } from '../observation/history.js';
import type { Observation } from '../observation/observation.js';

type KnownPackage = NonNullable<History['packages']>[number];

/** Enough for any honest package. One that makes up host names must not grow its history without end. */
const MAX_REMEMBERED = 200;

/** What a package does that it had not been seen to do. */
export interface PackageChange {
  readonly package: string;
  readonly versionBefore: string;
  readonly version: string;
  readonly newHosts: string[];
  readonly newInstallScripts: string[];
}

/** Tonight's new hosts and install scripts. What is seen for the first time is no change. */
export function packageChangesOf(observation: Observation): PackageChange[] {
  return seenTonight(observation).flatMap((now) => {
    const before = observation.history?.packages?.find((known) => known.package === now.package);
    if (!before) return [];
    const added = (key: 'hosts' | 'installScripts') =>
      now[key]?.filter((item) => before[key]?.includes(item) === false) ?? [];
    const [newHosts, newInstallScripts] = [added('hosts'), added('installScripts')];
    if (newHosts.length + newInstallScripts.length === 0) return [];
    return {
      package: now.package,
      versionBefore: before.version,
      version: now.version,
      newHosts,
      newInstallScripts,
    };
  });
}

/** Hosts add up over the nights, so that one which is contacted only now and then is new once. */
export function nextKnownPackages(observation: Observation): KnownPackage[] {
  const known = new Map(observation.history?.packages?.map((one) => [one.package, one]));
  for (const now of seenTonight(observation)) {
    const before = known.get(now.package);
    const hosts =
      now.hosts && [...new Set([...now.hosts, ...(before?.hosts ?? [])])].slice(0, MAX_REMEMBERED);
    known.set(now.package, { ...now, hosts: hosts ?? before?.hosts ?? null });
  }
  return [...known.values()].slice(-MAX_REMEMBERED);
}

function seenTonight({ endpoints }: Observation): KnownPackage[] {
  return endpoints.flatMap((endpoint) => {
    const [record, name] = [packageOf(endpoint), keyOf(endpoint).package];
    if (!record?.facts || name === undefined) return [];
    return {
      package: name,
      version: record.version,
      hosts: record.behaviour?.hosts ?? null,
      // Without the version, so that a dependency's update with the same script is no change.
      installScripts: record.facts.installScripts.map((one) => `${one.name} ${one.script}`),
    };
  });
}
