import { expect, it } from 'vitest';
import { getHistory } from '../../../src/store/queries/index.js';
import { getReport } from '../../../src/store/reports/current-reports.js';
import { thinHistory } from '../../../src/store/retention.js';
import { tempFile } from '../../support/files.js';
import { registryRow } from '../../support/mock-registry.js';
import { runNight } from '../../support/pipeline.js';
import { describeEachStore } from '../../support/stores.js';

const NAME = 'com.example/atlas';
const IN_A_YEAR = new Date(Date.now() + 365 * 24 * 60 * 60 * 1000);

describeEachStore('retention', (held) => {
  it('thins old unchanged nights, and keeps each change, each correction and all that is recent', async () => {
    const { store } = held;
    const files = { 1: null, 2: null };
    for (const version of [1, 2])
      files[version] = tempFile('rows.json', [registryRow(NAME, { version: `${version}.0.0` })]);
    for (const version of [1, 1, 1, 1, 1, 2, 2, 2]) await runNight(store, files[version]);
    const correction = {
      server_id: 1,
      run_id: 3,
      revision: 0,
      at: new Date(),
      reason: 'Mislabelled.',
      detail: '{}',
    };
    await store.db.insertInto('corrections').values(correction).execute();
    const report = await getReport(store, NAME);

    expect(await thinHistory(store)).toBe(0);
    expect(await thinHistory(store, { now: IN_A_YEAR })).toBe(3);
    expect((await getHistory(store, NAME)).items.map(({ runId }) => runId)).toEqual([8, 6, 5, 3, 1]);
    expect(await getReport(store, NAME)).toEqual(report);
  });
});
