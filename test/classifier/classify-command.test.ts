import { describe, expect, it } from 'vitest';
import { runCli } from '../support/cli.js';
import { tempFile } from '../support/files.js';
import { toolOf } from './tools.js';

const TOOLS = [
  toolOf('run_shell', 'Runs a bash command.'),
  toolOf('read_file', 'Reads a file.', { path: '' }),
  toolOf('fetch_page', 'Fetches a web page.', { url: '' }),
  { name: 'xq' },
];

describe('assay classify', () => {
  it.each([
    ['an array', JSON.stringify(TOOLS)],
    ['{tools}', JSON.stringify({ tools: TOOLS })],
    ['a JSON-RPC reply', JSON.stringify({ jsonrpc: '2.0', id: 1, result: { tools: TOOLS } })],
    ['JSON lines', TOOLS.map((tool) => JSON.stringify(tool)).join('\r\n')],
  ])('prints a classification a line, in order, for %s', async (_, stdin) => {
    const result = await runCli(['classify', '-', '--json'], { stdin });
    expect(result.jsonLines().map(({ name, risk }) => `${name} ${risk}`)).toEqual([
      'run_shell high',
      'read_file medium',
      'fetch_page medium',
      'xq unknown',
    ]);
  });

  it('shows people each label with its reason, and what the tools add up to', async () => {
    const { stdout, code } = await runCli(['classify', tempFile('tools.json', TOOLS)]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/exec +runs shell commands that the caller writes: "Runs a bash command"/);
    expect(stdout).toMatch(/xq +unknown +unknown +its definition does not say/);
    expect(stdout).toContain('4 tools by risk: 2 medium, 1 high, 1 unknown.');
    expect(stdout).toMatch(/untrusted content +fetch_page/);
  });

  it("lets none of a stranger's control characters reach the terminal", async () => {
    const stdin = JSON.stringify([toolOf('x\u001B[2J', 'Deletes \u202Ea\u001B]0;x note.')]);
    const { stdout } = await runCli(['classify', '-'], { stdin });
    expect(stdout).toContain('x\\u{1B}[2J');
    expect([...stdout].filter((character) => '\u001B\u202E'.includes(character))).toEqual([]);
  });

  it('names the cause of bad input in one line', async () => {
    expect(await runCli(['classify', 'no-such-file.json'])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: 'assay: cannot read no-such-file.json: no such file or folder\n',
    });
  });
});
