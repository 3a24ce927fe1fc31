import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { classifyTool } from '../../classifier/index.js';
import { measure } from '../../labeled-sets/measure.js';
import { isHeldOut } from '../../labeled-sets/split.js';
import { readOwnSet } from '../../scripts/evaluate/read-sets.js';
import { drawSample } from '../../src/spot-check/draw-sample.js';
import { reviewEntry } from '../../src/spot-check/review-file.js';
import { toolOf } from '../classifier/tools.js';
import { runCli } from '../support/cli.js';
import { tempDir, tempFile } from '../support/files.js';
import { fleetFor, runNight } from '../support/pipeline.js';
import { useStore } from '../support/stores.js';

const SHELL = toolOf('maintenance', 'Runs a shell command.', { command: '' });
const READS = Array.from({ length: 40 }, (_, at) => toolOf(`get_thing_${at}`, 'Gets a thing.', { id: '' }));

describe('the draw', () => {
  const tools = [...READS, SHELL].map(classifyTool);
  async function* reports() {
    for (let at = 0; at < 30; at++) yield { name: `com.example${at}/server`, tools };
    yield { name: 'com.example/gated', tools: null };
  }
  const first = async (count, seed) => (await drawSample(reports(), count, seed)).slice(0, count);

  it('gives a rare label its turn, and leaves held-out publishers alone', async () => {
    const draws = await first(20, 'a');
    expect(draws.filter(({ classification }) => classification.risk === 'high')).toHaveLength(10);
    expect(draws.filter(({ server }) => isHeldOut(server))).toEqual([]);
  });

  it('depends on the seed alone', async () => {
    expect(await first(10, 'a')).toEqual(await first(10, 'a'));
    expect(await first(10, 'a')).not.toEqual(await first(10, 'b'));
  });
});

describe('a store', () => {
  const held = useStore();

  it('gives 50 labels with evidence, whose corrections the evaluation then counts', async () => {
    const folder = tempDir();
    const [file, into] = [join(folder, 'review.json'), join(folder, 'set', 'checked.jsonl')];
    const sample = (...flags) => runCli(['spot-check', file, ...held.flags, ...flags]);
    expect(await sample()).toMatchObject({ code: 2, stderr: expect.stringContaining('no labelled tool') });

    const fleet = await fleetFor({ count: 2, hosts: 1 });
    fleet.server = () => ({ tools: [...READS, SHELL] });
    await runNight(held.store, fleet.registryUrl);
    expect((await sample()).stdout).toMatch(/maintenance +write, exec/);
    const entries = JSON.parse(readFileSync(file, 'utf8'));
    expect(new Set(entries.map(({ server, name }) => `${server} ${name}`)).size).toBe(50);
    const shell = entries.find(({ name }) => name === 'maintenance');
    expect(shell.tool).toEqual(SHELL);
    expect(shell.evidence).toContainEqual(expect.stringMatching(/^exec: .*"Runs a shell command"/));

    shell.capabilities = [];
    entries.find(({ effect }) => effect === 'read').confirmed = true;
    writeFileSync(file, `\uFEFF${JSON.stringify(entries, null, 2).replaceAll('\n', '\r\n')}`);
    expect(await sample()).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('may hold corrections'),
    });
    for (const _again of [1, 2]) {
      const result = await runCli(['spot-check', file, '--import', '--into', into, '--json']);
      expect(result.json()).toEqual({ into, entries: 50, corrected: 1, confirmed: 1 });
    }
    const { figures, mistakes } = measure(await readOwnSet(join(folder, 'set')));
    expect(figures.tools).toBe(2);
    expect(mistakes).toMatchObject([{ kind: 'false', label: 'exec' }]);
  });
});

describe('--import', () => {
  const entry = reviewEntry('com.example/ops', SHELL, classifyTool(SHELL));
  const takeBack = async (entries) => {
    const into = join(tempDir(), 'checked.jsonl');
    const file = tempFile('review.json', JSON.stringify(entries));
    return { ...(await runCli(['spot-check', file, '--import', '--into', into])), wrote: existsSync(into) };
  };

  it('takes no label that nobody looked at', async () => {
    expect(await takeBack([entry])).toMatchObject({ code: 0, wrote: false });
  });

  it('refuses the whole file for one misspelt label, and names it', async () => {
    expect(
      await takeBack([
        { ...entry, confirmed: true },
        { ...entry, effect: 'reed' },
      ]),
    ).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/line \d+: \[1\]\.effect: .*\n$/),
      wrote: false,
    });
  });
});
