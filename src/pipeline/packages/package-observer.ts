import { hasMalware } from '../../../scoring/engine/caps.js';
import { isSameKey, keyOf, packageOf } from '../../../scoring/observation/endpoint-key.js';
import type { ListedPackage } from '../../../scoring/observation/listing.js';
import type { Endpoint } from '../../../scoring/observation/observation.js';
import { ourFaultAt } from '../../../scoring/our-fault.js';
import type { PackageProber } from '../../probes/packages/index.js';
import { withRetries } from '../../store/errors.js';
import { staleCutoff } from '../../store/reports/staleness.js';
import { type PackageContext, packageContextOf, saveUnjudged } from '../../store/runs/package-targets.js';
import type { Store } from '../../store/store.js';
import type { Probed } from '../assessing/assess.js';
import type { ObserverOptions } from '../observing/observer.js';
import type { RunSetting } from '../run-setting.js';
import { earlierResultOf, keepingEvidence, nameOfListed } from './earlier-results.js';

type Findings = Pick<Probed, 'endpoints' | 'packages'>;

/** Adds a server's packages to what was found of its remotes, and records the whole. */
export class PackageObserver {
  readonly #store: Store;
  readonly #setting: RunSetting;
  readonly #options: ObserverOptions;
  #prober: Promise<PackageProber> | undefined;

  constructor(store: Store, setting: RunSetting, options: ObserverOptions) {
    this.#store = store;
    this.#setting = setting;
    this.#options = options;
  }

  /** Rejects when the advisories cannot be read, and warns when there is no sandbox. A run without packages never loads it. */
  openProber(): Promise<PackageProber> {
    const { packages, allowPrivate, timeoutMs, env, signal, onNotice } = this.#options;
    this.#prober ??= import('../../probes/packages/index.js').then(async ({ createPackageProber }) => {
      const prober = createPackageProber({
        onPackageNotice: onNotice,
        ...{ ...packages, allowPrivate, timeoutMs, env, signal },
        askedBy: 'census',
        freshSince: Date.now(),
      });
      const { sandboxProblem } = await prober.prepare().catch(async (error: unknown) => {
        await prober.close();
        throw error;
      });
      if (sandboxProblem) onNotice?.(`packages are installed but not started: ${sandboxProblem}`);
      return prober;
    });
    return this.#prober;
  }

  /** The result is saved by the time that the recorder is flushed. */
  async observe(serverId: number): Promise<void> {
    const { run, recorder } = this.#setting;
    const context = await withRetries(() => packageContextOf(this.#store, run, serverId));
    if (!context) return;
    const remotes: Probed | undefined = context.unjudged === null ? undefined : JSON.parse(context.unjudged);
    const found = await this.#addPackages(serverId, remotes?.endpoints ?? [], context);
    // A check that we cut short says nothing of the package.
    if (this.#options.signal?.aborted) return;

    const probed = { serverId, observedAt: remotes?.observedAt ?? new Date().toISOString(), ...found };
    if (found.packages === 'checked' && found.endpoints.some(failedToInstall)) {
      await withRetries(() => saveUnjudged(this.#store, run.id, probed, true));
    } else await recorder.record(probed);
  }

  async close(): Promise<void> {
    await (await this.#prober?.catch(() => undefined))?.close();
  }

  async #addPackages(serverId: number, remotes: Endpoint[], context: PackageContext): Promise<Findings> {
    const { run, optedOutServers } = this.#setting;
    const { packages } = context.listing;
    if (optedOutServers.has(serverId)) return { endpoints: [...remotes, ...packages.map(optedOut)] };
    if (!run.scope.probe) return { endpoints: remotes, packages: 'skipped' };
    if (!run.scope.packages) return this.#carryOver(remotes, context);

    const endpoints = [...remotes];
    for (const listed of packages) {
      if (!this.#options.signal?.aborted) endpoints.push(await this.#check(listed, remotes, context));
    }
    return { endpoints, packages: 'checked' };
  }

  async #check(
    listed: ListedPackage,
    remotes: Endpoint[],
    { published, memory }: PackageContext,
  ): Promise<Endpoint> {
    const earlier = earlierResultOf(listed, published);
    if (this.#setting.optOuts.hasPackage(listed)) return optedOutBeside(remotes, listed, earlier?.evidence);
    // With no records to check it against, the prober would start it.
    if (earlier?.evidence && hasMalware(earlier.evidence) && !this.#options.packages?.advisories) {
      return earlier.evidence;
    }
    const prober = await this.openProber();
    const tonight = await prober.probePackage(listed, earlier?.reusable);
    // Our fault on a package that was read before keeps the whole of the last report, with any cap.
    const isOurFault = ourFaultAt(tonight) !== null || packageOf(tonight)?.outcome === 'no_sandbox';
    const wasRead = memory.history?.baselines.some((baseline) => isSameKey(baseline, keyOf(tonight)));
    return isOurFault && wasRead ? tonight : keepingEvidence(tonight, earlier);
  }

  /** For a run that looks at no package, after one that did. */
  #carryOver(remotes: Endpoint[], { listing, published, memory }: PackageContext): Findings {
    const { optOuts } = this.#setting;
    const known = listing.packages.flatMap((listed) => {
      const earlier = earlierResultOf(listed, published);
      return earlier ? { listed, ...earlier } : [];
    });
    const restsOnPackages =
      known.length > 0 &&
      known.every(({ listed }) => !optOuts.hasPackage(listed)) &&
      ![...remotes, ...(published?.endpoints ?? [])].some(({ kind, probed }) => kind === 'remote' && probed);
    if (restsOnPackages) return { endpoints: remotes, packages: 'not_checked' };

    const isRecent = new Date(memory.packagesCheckedAt ?? 0) >= staleCutoff(new Date());
    const carried = known.flatMap(({ listed, reusable, evidence }) =>
      optOuts.hasPackage(listed)
        ? optedOutBeside(remotes, listed, evidence)
        : ((isRecent ? reusable : undefined) ?? evidence ?? []),
    );
    return { endpoints: [...remotes, ...carried], packages: 'carried_over' };
  }
}

export function failedToInstall(endpoint: Endpoint): boolean {
  return packageOf(endpoint)?.fault === 'theirs';
}

/** Opting a package out does not lift its cap from a remote that is still scored. */
function optedOutBeside(
  remotes: Endpoint[],
  listed: ListedPackage,
  evidence: Endpoint | undefined,
): Endpoint {
  return evidence && remotes.some(({ probed }) => probed) ? evidence : optedOut(listed);
}

function optedOut(listed: ListedPackage): Endpoint {
  const url = nameOfListed(listed);
  return { probed: false, kind: 'package', url, declaredTransport: listed.transport, reason: 'opted_out' };
}
