import { describe, expect, it } from 'vitest';
import { createApp } from '../../../src/web/index.js';
import { runCli } from '../../support/cli.js';
import { hasCorpus, readCorpusLines } from '../../support/corpus.js';
import { fleetFor, runNight } from '../../support/pipeline.js';
import { useStore } from '../../support/stores.js';

describe.skipIf(!hasCorpus)('a fleet of every real tool list', () => {
  const held = useStore();

  it('is probed, classified, scored and stored by one run', { timeout: 400_000 }, async () => {
    const servers = readCorpusLines('tools.jsonl').map(({ tools }) => ({ tools: Object.freeze(tools) }));
    const fleet = await fleetFor({ count: servers.length, server: (index) => servers[index] });
    const outcome = await runNight(held.store, fleet.registryUrl);
    expect(outcome).toMatchObject({ servers: 1007, statuses: { live: 1007 }, ourFaults: 0 });

    const app = createApp(held.store, { rateLimit: 0 });
    for (const [index, { tools }] of servers.entries()) {
      const report = await (await app.request(`/v1/servers/${fleet.nameOf(index)}`)).json();
      expect(report.tools.map(({ name }) => name)).toEqual(tools.map(({ name }) => name));
      expect(report.score).toBeTypeOf('number');
      if (index % 250 === 0)
        expect((await runCli(['show', report.name, '--json', ...held.flags])).json()).toEqual(report);
    }
  });
});
