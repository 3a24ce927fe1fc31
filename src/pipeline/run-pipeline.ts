import { METHOD } from '../../scoring/index.js';
import { OFFICIAL_REGISTRY, openCatalog } from '../catalog/index.js';
import { InputError, UnobservableError } from '../common/errors.js';
import { DAY_MS } from '../common/units.js';
import { openOutbox } from '../store/alerts/alert-outbox.js';
import { needsPostgresError, withRetries } from '../store/errors.js';
import { ensureSource, locatorListing } from '../store/listings.js';
import { OWN_SOURCE } from '../store/own-listings.js';
import { abandonRun, holdRun, publishRun } from '../store/runs/finish-run.js';
import { hostHealthOf, type RunSummary, tallyPackages, tallyRun } from '../store/runs/run-summary.js';
import { isSameScope, type Run, type RunScope, startRun, unfinishedRuns } from '../store/runs/runs.js';
import { writeSetting } from '../store/settings.js';
import type { Store } from '../store/store.js';
import { type FollowUp, followUp } from './follow-up.js';
import { observeTargets } from './observing/observe-targets.js';
import { noteRefusals, noteUnlistedCredentials, runSignIns } from './observing/sign-ins.js';
import { suspectedOutage } from './outage.js';
import { OptOuts } from './planning/opt-outs.js';
import { syncOwnServers } from './planning/own-servers.js';
import { planTargets } from './planning/plan-targets.js';
import { type SyncResult, syncSource } from './planning/sync-source.js';
import type { RunOptions } from './run-options.js';
import type { RunIdentity } from './run-setting.js';

/** An unfinished run older than this is dropped, as its results are too old to publish. */
const RESUMABLE_FOR_MS = 7 * DAY_MS;

export interface RunOutcome extends RunSummary, FollowUp {
  readonly runId: number;
  /** `held`: it looked like an outage of our own, and nothing was published. */
  readonly state: 'published' | 'held';
  readonly resumed: boolean;
  /** `null` when the run was resumed, and so kept the servers that it began with. */
  readonly sync: SyncResult | null;
}

/**
 * Reads a registry, probes and judges its servers, and publishes the reports. Results are saved as they
 * come: after an abort or a crash, the same call resumes the run.
 */
export function runPipeline(store: Store, options: RunOptions = {}): Promise<RunOutcome> {
  return store.exclusively(async () => {
    if (options.workers && store.kind !== 'postgres') throw needsPostgresError();
    const signInAt = await runSignIns(options);
    await withRetries(() => saveSettings(store, options));
    const { run, sync } = await resumeOrStart(store, options);
    await observeTargets(store, run, { ...options, signInAt });
    await withRetries(() => noteRefusals(store, run.id, signInAt));
    options.onProgress?.({ phase: 'publish' });
    const ending = await withRetries(() => conclude(store, run, options));
    await withRetries(() => (ending.heldBecause ? holdRun : publishRun)(store, run.id, ending));
    return {
      runId: run.id,
      state: ending.heldBecause ? 'held' : 'published',
      resumed: sync === null,
      ...ending,
      sync,
      ...(await followUp(store, options)),
    };
  });
}

/** Whether `runPipeline` with these options would resume a run. */
export async function hasRunToResume(store: Store, options: RunOptions): Promise<boolean> {
  const locator = locatorOf(await registryOf(store, options));
  return (await unfinishedRuns(store)).some(
    (run) => run.source === locator && isSameScope(run.scope, scopeOf(options)) && !isTooOld(run),
  );
}

async function saveSettings(
  store: Store,
  { overrides, optOuts, keepDays, webhook }: RunOptions,
): Promise<void> {
  if (optOuts) await writeSetting(store, 'optOuts', new OptOuts(optOuts).entries);
  if (overrides) await writeSetting(store, 'overrides', overrides);
  if (keepDays !== undefined) await writeSetting(store, 'keepDays', keepDays);
  if (webhook) await openOutbox(store);
}

function scopeOf({ limit, only, probe = true, full, packages, credentials = [] }: RunOptions): RunScope {
  return {
    limit: limit ?? null,
    only: only ?? null,
    probe,
    ...(probe && full && { full }),
    ...(probe && packages && { packages: true }),
    ...(probe && credentials.length > 0 && { signsIn: true }),
  };
}

async function registryOf(store: Store, { registry, only, servers }: RunOptions): Promise<string> {
  if (registry === undefined && servers?.some(({ listing }) => listing.name === only)) return OWN_SOURCE;
  return registry ?? (only && (await locatorListing(store, only))) ?? OFFICIAL_REGISTRY;
}

function locatorOf(registry: string): string {
  return registry === OWN_SOURCE ? registry : openCatalog(registry).id;
}

function isTooOld({ startedAt }: Run): boolean {
  return Date.now() - startedAt.getTime() > RESUMABLE_FOR_MS;
}

async function resumeOrStart(
  store: Store,
  options: RunOptions,
): Promise<{ run: RunIdentity; sync: SyncResult | null }> {
  const scope = scopeOf(options);
  const registry = await registryOf(store, options);
  const source = await ensureSource(store, locatorOf(registry));

  for (const run of await unfinishedRuns(store)) {
    if (isTooOld(run)) await abandonRun(store, run.id);
    else if (run.sourceId === source.id && isSameScope(run.scope, scope)) {
      options.onNotice?.(`resuming run ${run.id}, started ${run.startedAt.toISOString()}`);
      return { run, sync: null };
    }
  }

  const ofRegistry = registry === OWN_SOURCE ? undefined : await syncSource(store, registry, source, options);
  const ofOwn = await withRetries(() => syncOwnServers(store, options));
  const sync = ofRegistry ?? ofOwn;
  const targets = await withRetries(() => planTargets(store, source.id, scope));
  if (sync.error && targets.length === 0) throw new UnobservableError(sync.error);
  if (scope.only !== null && targets.length === 0) {
    throw new InputError(`${source.locator} lists no server named ${scope.only}`);
  }
  if (sync.error)
    options.onNotice?.(`${sync.error}; going on with the listings stored, and delisting nobody`);
  if (scope.signsIn && scope.only === null && scope.limit === null) noteUnlistedCredentials(targets, options);
  const id = await withRetries(() => startRun(store, source.id, scope, targets));
  return { run: { id, sourceId: source.id, scope }, sync };
}

async function conclude(
  store: Store,
  { id: runId, scope }: RunIdentity,
  options: RunOptions,
): Promise<RunSummary> {
  const hosts = await hostHealthOf(store, runId);
  const heldBecause = options.hold === false ? undefined : suspectedOutage(hosts);
  if (!heldBecause && hosts.probed > 0 && hosts.failed === hosts.probed) {
    options.onNotice?.("nothing at all answered: check this machine's network, DNS and proxy settings");
  }
  return {
    ...(await tallyRun(store, runId)),
    ...(scope.packages && { packages: await tallyPackages(store, runId) }),
    method: METHOD,
    ...(heldBecause && { heldBecause }),
  };
}
