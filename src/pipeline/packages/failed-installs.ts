import { packageName, packageOf } from '../../../scoring/observation/endpoint-key.js';
import type { Endpoint, Observation } from '../../../scoring/observation/observation.js';
import type { PackageRecord } from '../../../scoring/observation/package.js';
import { withRetries } from '../../store/errors.js';
import { packageContextOf, packagesByType, pendingPackageServers } from '../../store/runs/package-targets.js';
import type { Store } from '../../store/store.js';
import type { Probed } from '../assessing/assess.js';
import { type InstallHealth, suspectedRegistryFault } from '../outage.js';
import type { RunOptions } from '../run-options.js';
import type { RunSetting } from '../run-setting.js';
import { failedToInstall } from './package-observer.js';

/**
 * Records the servers with a package that could not be installed, once every package has been tried. A registry
 * that has lost its packages answers just as it does for one that never existed, so only their number tells.
 */
export async function recordFailedInstalls(
  store: Store,
  { run, recorder }: RunSetting,
  { hold, onNotice }: RunOptions,
): Promise<void> {
  const serverIds = await withRetries(() => pendingPackageServers(store, run.id, true));
  const listed = await withRetries(() => packagesByType(store, run.id));
  const health = new Map<string, InstallHealth>();
  const all: Probed[] = [];
  for (const serverId of serverIds) {
    const context = await withRetries(() => packageContextOf(store, run, serverId, true));
    if (!context?.unjudged) continue;
    const probed: Probed = JSON.parse(context.unjudged);
    all.push(probed);
    for (const record of probed.endpoints.filter(failedToInstall).flatMap((one) => packageOf(one) ?? [])) {
      const { failed = 0, failedAndInstalledBefore = 0 } = health.get(record.type) ?? {};
      health.set(record.type, {
        listed: listed.get(record.type) ?? 0,
        failed: failed + 1,
        failedAndInstalledBefore: failedAndInstalledBefore + Number(wasInstalled(record, context.published)),
      });
    }
  }

  const faults = new Map<string, string>();
  for (const [type, counts] of hold === false ? [] : health) {
    const fault = suspectedRegistryFault(type, counts);
    if (!fault) continue;
    faults.set(type, fault);
    onNotice?.(`${fault}, which looks like a fault of our registry; if it is not, run again with --no-hold`);
  }
  for (const probed of all) {
    await recorder.record({
      ...probed,
      endpoints: probed.endpoints.map((one) => reassignFault(one, faults)),
    });
  }
  await recorder.flush();
}

function wasInstalled(record: PackageRecord, published: Observation | undefined): boolean {
  return (published?.endpoints ?? [])
    .flatMap((endpoint) => packageOf(endpoint) ?? [])
    .some(
      (old) => packageName(old) === packageName(record) && old.facts && old.outcome !== 'not_installable',
    );
}

function reassignFault(endpoint: Endpoint, faults: ReadonlyMap<string, string>): Endpoint {
  if (!endpoint.probed || endpoint.package?.fault !== 'theirs') return endpoint;
  const fault = faults.get(endpoint.package.type);
  if (!fault) return endpoint;
  const detail = `${fault}, so the fault may be our registry's: ${endpoint.package.detail}`;
  return { ...endpoint, package: { ...endpoint.package, fault: 'ours', detail } };
}
