import { judge } from '../../scoring/index.js';
import type { Observation } from '../../scoring/observation/observation.js';
import { Blobs, saveBlobs } from '../../src/store/blobs.js';
import { insertMany } from '../../src/store/bulk.js';
import { judgedObservations } from '../../src/store/reports/revisions.js';
import { packResults } from '../../src/store/runs/pack-results.js';
import { NO_MEMORY } from '../../src/store/server-memory.js';
import type { Store } from '../../src/store/store.js';
import { startCensusFleet } from '../support/census-fleet.js';
import { runTwoNights } from '../support/two-nights.js';

const SERVERS_AN_INSERT = 500;
/** The census fleet marks each tool list with its server's index. */
const LIST_MARK = /(?<="com\.example\/server":)\d+/g;

/** Runs two real nights over a census fleet, and returns the second's observations, which have a history. */
export async function observeModels(store: Store, count: number) {
  const fleet = await startCensusFleet({ count });
  try {
    await runTwoNights(store, fleet.registryUrl);
  } finally {
    fleet.close();
  }
  const models = [];
  for await (const page of judgedObservations(store, false)) models.push(...page);
  return models;
}

/** Publishes copies of the models as the servers after `from`, each with a name, tool list and report of its own. */
export async function addCopies(
  { db }: Store,
  models: Awaited<ReturnType<typeof observeModels>>,
  from: number,
  to: number,
) {
  for (let start = from; start < to; start += SERVERS_AN_INSERT) {
    const ids = Array.from(
      { length: Math.min(SERVERS_AN_INSERT, to - start) },
      (_, index) => start + index + 1,
    );
    const results = ids.map((id) => copyOf(models[id % models.length].observation, id));
    const { staged, history, blobs } = packResults(models[0].runId, results, new Blobs());
    const servers = results.map(({ serverId, report }) => ({ id: serverId, name: report.name }));
    const observations = history.map(({ observation }) => observation);
    const reports = history.map(({ report }) => report);
    const current = staged.flatMap(({ current_row }) => current_row ?? []);
    await saveBlobs(db, blobs);
    await insertMany(db, 'servers', servers).execute();
    await insertMany(db, 'observations', observations).execute();
    await insertMany(db, 'reports', reports).execute();
    await insertMany(db, 'current_reports', current).execute();
  }
}

function copyOf(model: Observation, serverId: number) {
  const text = JSON.stringify(model).replaceAll(model.name, `test.copies/server-${serverId}`);
  const observation = JSON.parse(text.replace(LIST_MARK, String(serverId)));
  const unremarkable = { setAside: null, wasUp: false, failed: false, events: [], corrections: [] };
  return {
    serverId,
    disposition: 'replace' as const,
    observation,
    report: judge(observation),
    memory: NO_MEMORY,
    ...unremarkable,
  };
}
