import { describe, expect, it } from 'vitest';
import { toolDigest } from '../../scoring/digest.js';
import { judge } from '../../scoring/index.js';
import { readOverrides } from '../../src/common/files/overrides-file.js';
import { runCli } from '../support/cli.js';
import { tempFile } from '../support/files.js';
import { execTool, healthyObservation } from '../support/observations.js';

const observation = healthyObservation({ tools: [execTool()] });
const correction = {
  server: observation.name,
  toolDigest: toolDigest(execTool()),
  label: 'exec',
  value: false,
  reason: 'It takes one of three fixed commands.',
};
const replay = (content, ...flags) => runCli(['replay', tempFile('observation.json', content), ...flags]);

describe('assay replay', () => {
  it('recomputes the report of a bare observation, from a file or standard input', async () => {
    expect((await replay(observation, '--json')).json()).toEqual(judge(observation));
    const piped = await runCli(['replay', '-'], { stdin: JSON.stringify(observation) });
    expect(piped).toMatchObject({ code: 0, stdout: expect.stringContaining('run_command') });
  });

  it('applies the exported overrides, or those of a file in their place', async () => {
    const exported = { observation, overrides: [correction] };
    expect((await replay(exported, '--json')).json()).toEqual(judge(observation, exported));
    const without = await replay(exported, '--json', '--overrides', tempFile('none.json', []));
    expect(without.json().risk).toBe('high');
  });

  it.each([
    [{ ...correction, toolDigest: toolDigest({}) }, 'No tool fits 1 override'],
    [{ ...correction, server: 'com.example/prks' }, 'No override is for com.example/parks'],
  ])('%#: says when a draft override changes nothing', async (draft, note) => {
    const { stderr } = await replay(observation, '--overrides', tempFile('draft.json', [draft]));
    expect(stderr).toContain(note);
  });

  it('says when the export came from another method', async () => {
    expect((await replay({ observation, method: '0.1.0' })).stderr).toContain('method 0.1.0');
  });

  it('lists the digests that an override needs', async () => {
    expect((await replay(observation, '--digests')).stdout).toBe(`${correction.toolDigest}  run_command\n`);
  });

  it.each([
    ['{"observation": ', 'not valid JSON'],
    [[], 'is not an exported observation'],
    [judge(observation), 'it holds a report'],
    [{ ...observation, format: 3 }, 'upgrade assay'],
    [{ observation: { ...observation, observedAt: 'today' } }, 'observation.observedAt'],
  ])('%#: names what is wrong with a file', async (content, cause) => {
    const { code, stdout, stderr } = await replay(content);
    expect([code, stdout]).toEqual([2, '']);
    expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(cause)]);
  });
});

describe('the overrides file', () => {
  const other = { ...correction, label: 'network' };
  const read = (content) => readOverrides(tempFile('overrides.json', content));

  it.each([
    [[correction, other, correction]],
    [{ overrides: [correction, other] }],
    [`\uFEFF${JSON.stringify(correction)}\r\n\r\n${JSON.stringify(other)}\r\n`],
  ])('%#: is an array, an object or JSON lines', async (content) => {
    expect(await read(content)).toEqual([correction, other]);
  });

  it.each([
    [[other, { ...correction, label: 'shell' }], 'line 1: [1].label'],
    [[{ ...correction, toolDigest: 'run_command' }], '64 hex digits'],
    [[{ ...correction, reason: ' ' }], 'a reason is required'],
    [[correction, { ...correction, value: true }], 'says the opposite'],
    [`${JSON.stringify(correction)}\n{"server"\n`, 'line 2'],
    ['', 'it is empty'],
  ])('%#: is refused whole for one bad entry', async (content, cause) => {
    await expect(read(content)).rejects.toThrow(cause);
  });
});

it.each([
  [{ method: '1.0.0', observation: healthyObservation() }, /under method 1\.0\.0; .* mcp-assay 0\.1\.0/],
  [{ ...healthyObservation(), format: 1 }, /under method 1\.0\.0; .* mcp-assay 0\.1\.0/],
  [{ method: '9.0.0', observation: healthyObservation() }, /upgrade assay/],
  [healthyObservation(), /^$/],
])('%#: replay names the release that recomputes a number of another method', async (exported, note) => {
  const { code, stderr } = await runCli([
    'replay',
    tempFile('observation.json', JSON.stringify(exported)),
    '--json',
  ]);
  expect([code, stderr]).toEqual([0, expect.stringMatching(note)]);
});
