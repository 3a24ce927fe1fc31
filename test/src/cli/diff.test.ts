import { expect, it } from 'vitest';
import { runCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { readTool } from '../../support/observations.js';

const before = [
  readTool('list_parks', { description: 'Lists the parks of a region.' }),
  readTool('list_lakes'),
];
const after = [readTool('list_parks', { description: 'Lists the parks of a county.' })];
const diff = (earlier, later, ...args) =>
  runCli(['diff', tempFile('a.json', earlier), tempFile('b.json', later), ...args]);

it('prints each change with before and after, the most serious first', async () => {
  const { code, stdout } = await diff([...before.slice(0, 1), { name: 'old' }], after);
  expect(code).toBe(0);
  expect(stdout).toBe(`tool old
  breaking    Removed the tool.
              before  {"name":"old"}

tool list_parks
  cosmetic    Changed the description.
              at /description
              before  Lists the parks of a region.
              after   Lists the parks of a county.

Level: breaking (2 changes; 2 tools before, 1 after)
`);
});

it('says what it compared when nothing changed, across formats', async () => {
  const { stdout } = await diff(before, { jsonrpc: '2.0', id: 1, result: { tools: before.toReversed() } });
  expect(stdout).toBe('Level: none (0 changes; 2 tools before, 2 after)\n');
});

it('prints JSON, with one side from standard input', async () => {
  const result = await runCli(['diff', '-', tempFile('b.json', after), '--json'], {
    stdin: JSON.stringify(before),
  });
  expect(result.json()).toMatchObject({
    level: 'breaking',
    changes: [
      { tool: 'list_lakes', kind: 'tool_removed' },
      { tool: 'list_parks', level: 'cosmetic' },
    ],
  });
});

it('fails at the level asked for, or worse', async () => {
  const codeAt = async (level) => (await diff(before, after, '--fail-on', level)).code;
  expect(await Promise.all(['notable', 'breaking', 'escalation', 'dire'].map(codeAt))).toEqual([1, 1, 0, 2]);
});

it('says when prompts were not compared', async () => {
  const { stderr } = await diff({ tools: before, prompts: [{ name: 'plan' }] }, before);
  expect(stderr).toBe('assay: only one file lists prompts, so they were not compared\n');
});

it("keeps a stranger's text from driving the terminal", async () => {
  const hostile = '\x1b]0;x\x07\u202e';
  const { stdout } = await diff([{ name: hostile }], [{ name: hostile, [hostile]: hostile }]);
  expect(stdout).toContain('\\u{1B}]0;x\\u{7}\\u{202E}');
  expect([...'\x1b\x07\u202e'].filter((character) => stdout.includes(character))).toEqual([]);
});

it.each([
  [['none.json', '-'], 'assay: cannot read none.json: no such file or folder\n'],
  [['-', '-'], 'assay: only one of the two files can be standard input\n'],
])('refuses %j in one line', async (paths, stderr) => {
  expect(await runCli(['diff', ...paths])).toMatchObject({ code: 2, stdout: '', stderr });
});
