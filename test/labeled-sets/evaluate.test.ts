import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { figuresOf, measure } from '../../labeled-sets/measure.js';
import { isHeldOut } from '../../labeled-sets/split.js';
import { applyCorrections } from '../../scripts/evaluate/read-sets.js';
import { runEvaluation } from '../../scripts/evaluate/run-evaluation.js';
import { tempDir } from '../support/files.js';

const PUBLISHERS = Array.from({ length: 3000 }, (_, index) => `publisher-${index}`);
const HELD_OUT = PUBLISHERS.find(isHeldOut);
const DEVELOPMENT = PUBLISHERS.find((publisher) => !isHeldOut(publisher));

const row = (name, effect, capabilities = [], rest = {}) => ({
  server: DEVELOPMENT,
  tool: { name },
  effect,
  capabilities,
  unsure: [],
  ...rest,
});
const writeRows = (path, rows) =>
  writeFileSync(path, rows.map((item) => `${JSON.stringify(item)}\n`).join(''));

async function evaluate(args) {
  const output = { stdout: '', stderr: '' };
  const collect = (name) =>
    new Writable({
      write(chunk, _encoding, done) {
        output[name] += chunk;
        done();
      },
    });
  const code = await runEvaluation(args, {
    stdin: Readable.from([]),
    stdout: collect('stdout'),
    stderr: collect('stderr'),
    env: {},
  });
  return { code, ...output };
}

/** A small own set and corpus, with their figures published. */
async function publishedSets(corpusRows = [row('get_note', 'read')]) {
  const [tools, corpus] = [tempDir(), tempDir()];
  writeRows(join(tools, 'a.jsonl'), [row('run_shell', 'write', ['exec'])]);
  writeRows(join(corpus, 'labelled.jsonl'), corpusRows);
  const args = ['--tools', tools, '--corpus', corpus, '--published', join(corpus, 'evaluation.json')];
  return {
    args,
    corpus,
    add: (rows) => writeRows(join(tools, 'b.jsonl'), rows),
    written: await evaluate([...args, '--write']),
  };
}

describe('figures', () => {
  it('gives Wilson intervals', () => {
    expect(figuresOf('exec', 8, 2, 0)).toMatchObject({
      precision: { value: 0.8, low: 0.49, high: 0.943 },
      recall: { value: 1, low: 0.676, high: 1 },
      f1: { value: 0.889 },
    });
    expect(figuresOf('exec', 0, 0, 0).precision).toBeNull();
  });

  it('counts false and missed labels, and leaves out the unsure ones', () => {
    const rows = [
      row('get_note', 'read'),
      row('get_note', 'write'),
      row('xq', 'read'),
      row('xq', 'read', [], { unsure: ['effect'] }),
    ];
    expect(measure(rows).figures.labels[0]).toMatchObject({
      label: 'read',
      truePositives: 1,
      falsePositives: 1,
      falseNegatives: 1,
    });
  });
});

describe('the held-out third', () => {
  it('is a third of publishers, each with all its servers', () => {
    expect(PUBLISHERS.filter(isHeldOut).length / PUBLISHERS.length).toBeCloseTo(1 / 3, 1);
    expect(isHeldOut(`${HELD_OUT.toUpperCase()}/any-server`)).toBe(true);
  });

  it('shows figures and never a mistake', async () => {
    const { written, corpus } = await publishedSets([
      row('get_seen', 'write'),
      row('get_unseen', 'write', [], { server: `${HELD_OUT}/x` }),
    ]);
    expect(written.stdout).toContain(`false read: ${DEVELOPMENT} get_seen`);
    expect(written.stdout).not.toContain('get_unseen');
    expect(
      JSON.parse(readFileSync(join(corpus, 'evaluation.json'), 'utf8')).heldOut.labels[0].falsePositives,
    ).toBe(1);
  });

  it('takes no corrections, though the other publishers do', () => {
    const correction = {
      server: DEVELOPMENT,
      name: 'xq',
      effect: 'write',
      capabilities: [],
      reason: 'It saves.',
    };
    expect(applyCorrections([row('xq', 'read')], [correction])).toEqual([row('xq', 'write')]);
    expect(() => applyCorrections([], [{ ...correction, server: HELD_OUT }])).toThrow('held out');
  });
});

describe('--check', () => {
  it('fails when a figure drops', async () => {
    const { args, add } = await publishedSets();
    expect((await evaluate([...args, '--check'])).code).toBe(0);
    add([row('xq', 'write', ['exec'])]);
    const { code, stderr } = await evaluate([...args, '--check']);
    expect(code).toBe(1);
    expect(stderr).toContain('own: recall of exec fell from 1 to 0.5');
  });

  it('fails on a false accusation, which cannot be published either', async () => {
    const { args, add } = await publishedSets();
    add([row('pay_invoice', 'write')]);
    for (const option of ['--check', '--write']) {
      expect(await evaluate([...args, option])).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('false financial on pay_invoice'),
      });
    }
  });

  it('names the line of a row that is wrong', async () => {
    const { args, add } = await publishedSets();
    add([row('a', 'read'), row('b', 'reads')]);
    expect(await evaluate(args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('b.jsonl, line 2: effect'),
    });
  });

  it('passes on our own set, and says that the real tools were skipped', async () => {
    expect(await evaluate(['--check'])).toMatchObject({
      code: 0,
      stderr: '',
      stdout: expect.stringContaining('skipped'),
    });
  });
});
