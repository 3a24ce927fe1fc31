import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { judge, observationSchema, readObservationFile, upgradeObservation } from '../../src/index.js';
import { tempFile } from '../support/files.js';
import { healthyObservation } from '../support/observations.js';
import { dimensionOf } from './report-parts.js';

const released = JSON.parse(
  readFileSync(new URL('../fixtures/released/0.1.0/contents.json', import.meta.url), 'utf8'),
);
const bundles = released.contents.servers.map(({ replay }) => replay);
const without = (id, observation) => ({
  ...observation,
  endpoints: observation.endpoints.map(({ probes: { [id]: _dropped, ...probes }, ...endpoint }) => ({
    ...endpoint,
    probes,
  })),
});

it('upgrades each observation of the first release, loses nothing of it, and judges it', async () => {
  for (const bundle of bundles) {
    const { observation } = await readObservationFile(tempFile('observation.json', JSON.stringify(bundle)));
    expect(observation).toMatchObject(bundle.observation);
    for (const { kind } of observation.endpoints) expect(kind).toBe('remote');
    expect(upgradeObservation(observation)).toEqual(observation);
    expect(observationSchema.parse(observation)).toEqual(observation);
    const report = judge(bundle.observation);
    expect(report).toEqual(judge(observation));
    expect(report.dimensions.map(({ state }) => state)).not.toContain('errored');
  }
});

it('reads an endpoint of format 1 that has no URL as a command', () => {
  const { observation } = bundles[0];
  const command = { ...observation, endpoints: [{ ...observation.endpoints[0], url: null }] };
  expect(upgradeObservation(command).endpoints[0].kind).toBe('command');
  expect(dimensionOf(judge(command), 'origin_check')).toMatchObject({
    state: 'excluded',
    reason: 'stdio has no HTTP',
  });
});

it('excludes what rests on a newer probe, but not what an observation of its time lacks', () => {
  const old = judge(bundles[0].observation);
  expect(dimensionOf(old, 'host_check')).toMatchObject({
    state: 'excluded',
    reason: 'the request with a foreign Host is a newer probe than this observation',
  });
  expect(old.coverage).toBe(1);
  const lacking = judge(without('missingMeta', healthyObservation()));
  expect(dimensionOf(lacking, 'request_metadata')).toMatchObject({ state: 'unobserved', points: 0 });
});
