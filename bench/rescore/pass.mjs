// One pass over a store with the built code. Opening the store is not timed: it would flatter the ratio.
import { rescore } from '../../dist/src/pipeline/rescore/rescore.js';
import { openStore } from '../../dist/src/store/open-store.js';
import { judgedObservations } from '../../dist/src/store/reports/revisions.js';

/** @param {Awaited<ReturnType<typeof openStore>>} store */
async function read(store) {
  let examined = 0;
  for await (const page of judgedObservations(store, false)) examined += page.length;
  return { examined };
}

const [kind, dataDir] = process.argv.slice(2);
const store = await openStore({ dataDir, access: 'read' });
const [startedAt, usageBefore] = [performance.now(), process.cpuUsage()];
const outcome = await (kind === 'read' ? read(store) : rescore(store));
const { user, system } = process.cpuUsage(usageBefore);
const seconds = (performance.now() - startedAt) / 1000;
await store.close();
console.log(JSON.stringify({ ...outcome, seconds, cpuSeconds: (user + system) / 1e6 }));
