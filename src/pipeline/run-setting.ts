import { withRetries } from '../store/errors.js';
import { ownListings } from '../store/own-listings.js';
import { PACKAGES_NOT_CHECKED } from '../store/runs/run-summary.js';
import type { Run } from '../store/runs/runs.js';
import { serversNamed } from '../store/runs/targets.js';
import { readSetting } from '../store/settings.js';
import type { Store } from '../store/store.js';
import { OptOuts } from './planning/opt-outs.js';
import { Recorder } from './recorder.js';

export type RunIdentity = Pick<Run, 'id' | 'sourceId' | 'scope'>;

export interface RunListeners {
  readonly onSaved?: (count: number) => void;
  readonly onNotice?: (message: string) => void;
}

/** What one process's observers of remotes and of packages share. */
export interface RunSetting {
  readonly run: RunIdentity;
  readonly recorder: Recorder;
  readonly optOuts: OptOuts;
  /** Those that opted out by their name or namespace. */
  readonly optedOutServers: ReadonlySet<number>;
  /** The operator's own servers, with the origins of their remotes. */
  readonly ownServers: ReadonlyMap<number, readonly string[]>;
}

/** Overrides and opt-outs come from the store, so that every process applies the same. */
export async function readRunSetting(
  store: Store,
  run: RunIdentity,
  { onSaved, onNotice }: RunListeners,
): Promise<RunSetting> {
  const overrides = (await withRetries(() => readSetting(store, 'overrides'))) ?? [];
  const optOuts = new OptOuts((await withRetries(() => readSetting(store, 'optOuts'))) ?? []);
  const optedOutServers = await withRetries(() => serversNamed(store, optOuts.names, optOuts.namespaces));
  const ownServers = new Map(
    (await withRetries(() => ownListings(store))).map(({ serverId, listing }) => [
      serverId,
      listing.remotes.flatMap(({ url }) => URL.parse(url)?.origin ?? []),
    ]),
  );
  const recorder = new Recorder(store, run, {
    overrides,
    onSaved: (outcomes) => {
      onSaved?.(outcomes.length);
      for (const { name, setAside } of outcomes) {
        if (setAside && setAside !== 'throttled' && setAside !== PACKAGES_NOT_CHECKED)
          onNotice?.(`our own fault on ${name}: ${setAside}`);
      }
    },
  });
  return { run, recorder, optOuts, optedOutServers, ownServers };
}
