import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { judge } from '../../scoring/index.js';
import { addRevisions, judgedObservations } from '../../src/store/reports/revisions.js';
import { observationOf } from './observations.js';
import { runNight } from './pipeline.js';

/**
 * Publishes listings with the results of the endpoints given, and contacts nothing.
 * `servers` maps each name to `{ endpoints, ...server.json }`; `reshape` may change each report.
 */
export async function publishListings(store, servers, reshape = (report) => report) {
  const rows = Object.entries(servers).map(([name, { endpoints: _endpoints, ...server }]) => ({
    server: { name, version: '1.0.0', description: 'Looks up parks.', ...server },
  }));
  const folder = mkdtempSync(join(tmpdir(), 'assay-test-'));
  const registry = join(folder, 'registry.json');
  writeFileSync(registry, JSON.stringify({ servers: rows }));
  await runNight(store, registry, { probe: false }).finally(() => rmSync(folder, { recursive: true }));
  for await (const page of judgedObservations(store, false)) {
    const revisions = page.flatMap((of) => {
      const { name, listing, observedAt } = of.observation;
      if (!servers[name]) return [];
      const report = judge(observationOf(servers[name].endpoints, { name, listing, observedAt }));
      return { of, report: reshape(report), correction: null };
    });
    await addRevisions(store, revisions);
  }
}

export const remoteEntry = (url) => ({ type: 'streamable-http', url });

export const packageEntry = (identifier, extra = {}) => ({
  registryType: 'npm',
  identifier,
  version: '1.0.0',
  transport: { type: 'stdio' },
  ...extra,
});
