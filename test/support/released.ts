import { getHistory, listCorrections, listEvents, searchServers } from '../../src/store/queries/index.js';
import { getReplayBundle, getReport } from '../../src/store/reports/current-reports.js';
import { listRuns } from '../../src/store/runs/runs.js';

/** All that a user can read from a store, as JSON. */
export async function contentsOf(store, now) {
  const rows = await store.db.selectFrom('servers').select('name').orderBy('id').execute();
  const servers = [];
  for (const { name } of rows) {
    servers.push({
      report: await getReport(store, name, now),
      replay: await getReplayBundle(store, name),
      history: (await getHistory(store, name)).items,
    });
  }
  const contents = {
    servers,
    runs: await listRuns(store, 100),
    events: (await listEvents(store)).items,
    corrections: (await listCorrections(store)).items,
    found: (await searchServers(store, { q: 'forecast', sort: 'name' }, now)).items.map(({ name }) => name),
  };
  return JSON.parse(JSON.stringify(contents));
}
