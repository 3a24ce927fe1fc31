import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli, startCli } from '../../support/cli.js';
import { tempDir } from '../../support/files.js';
import { FORECAST, never, plantedServer, text } from '../audit/planted-server.js';

const SAVE_NOTE = { name: 'save_note', description: 'Saves a note.', inputSchema: { type: 'object' } };
const hollowServer = () => plantedServer({ tools: [FORECAST, SAVE_NOTE], answer: () => ({ content: [] }) });

describe('assay audit', () => {
  it('says what it will call, then shows the score, its parts and each failure', async () => {
    const { code, stdout, stderr } = await runCli(['audit', (await hollowServer()).url]);
    expect(code).toBe(0);
    expect(stderr).toMatch(
      /3 calls to 1 tool.*get_forecast +valid +\{"city":"a"\}.*save_note +it is classified as write/s,
    );
    expect(stdout).toMatch(/Trust score 49\/100, weak.*7 of 10 probes passed.*Capped at 49/s);
    expect(stdout).toMatch(
      /failed +not_empty +1 of 1 +get_forecast \{"city":"a"\}: the result has no content/,
    );
    expect(stdout).toContain('not the census score');
  });

  it('says how to run what was skipped', async () => {
    const { stdout } = await runCli(['audit', (await plantedServer({ tools: [SAVE_NOTE] })).url]);
    expect(stdout).toMatch(/skipped +not_null.*To run the rest\n +Allow a tool with --tool NAME/s);
  });

  it('prints and saves the same JSON', async () => {
    const path = join(tempDir(), 'reports/audit.json');
    const result = await runCli(['audit', (await hollowServer()).url, '--json', '--json-path', path]);
    expect(result.json()).toMatchObject({ trustScore: 49, band: 'weak', probes: { length: 10 } });
    expect(readFileSync(path, 'utf8')).toBe(result.stdout);
  });

  it('stops after the plan with --dry-run', async () => {
    const server = await hollowServer();
    const { code, stdout } = await runCli(['audit', server.url, '--dry-run', '--tool', 'save_note']);
    expect(stdout).toMatch(/save_note +valid.*nothing was called/s);
    expect([code, server.toolCalls()]).toEqual([0, []]);
  });

  it('sends the arguments of --args', async () => {
    const server = await plantedServer();
    await runCli(['audit', server.url, '--args', 'get_forecast={"city": "a=b"}']);
    expect(server.toolCalls()[0]).toMatchObject({ arguments: { city: 'a=b' } });
  });

  it('keeps a server’s words from driving the terminal', async () => {
    const tools = [FORECAST, { ...SAVE_NOTE, name: 'save\u001B[2J' }];
    const server = await plantedServer({
      tools,
      answer: () => ({ ...text('No\u001B[2J\u202E'), isError: true }),
    });
    const { stdout, stderr } = await runCli(['audit', server.url]);
    expect(stdout).toContain('isError: No');
    expect([...(stdout + stderr)].filter((character) => '\u001B\u202E'.includes(character))).toEqual([]);
  });

  it('gives no score when it is interrupted', async () => {
    const server = await plantedServer({ answer: () => running.stop() && never() });
    const running = startCli(['audit', server.url]);
    expect(await running.done).toMatchObject({
      code: 3,
      stdout: '',
      stderr: expect.stringContaining('interrupted'),
    });
  });

  it('exits 3, with its report, for a server that is not there', async () => {
    const server = await plantedServer();
    await server.close();
    const result = await runCli(['audit', server.url, '--fail-below', '50', '--json']);
    expect([result.code, result.json().trustScore, result.json().obstacle.cause]).toEqual([
      3,
      null,
      'refused',
    ]);
  });

  it.each([
    [['--fail-below', '101'], '--fail-below'],
    [['--fail-below', '50', '--dry-run'], 'cannot be used with'],
    [['--tool', 'absent'], 'no tool named absent'],
    [['--args', '{"city": "a"}'], 'not of the form'],
    [['--args', 'get_forecast=[]'], 'must be a JSON object'],
    [['--args', 'get_forecast={city}'], '--args for get_forecast'],
  ])('refuses %j in one line', async (flags, cause) => {
    const server = await plantedServer();
    const { code, stdout, stderr } = await runCli(['audit', server.url, ...flags]);
    expect([code, stdout, server.toolCalls()]).toEqual([2, '', []]);
    expect(stderr).toMatch(new RegExp(`^assay: .*${cause}.*\n$`));
  });
});

describe('assay score', () => {
  it.each([
    [[], 0],
    [['--fail-below', '49'], 0],
    [['--fail-below', '50'], 1],
  ])('prints the number alone, and with %j exits %i', async (flags, code) => {
    const result = await runCli(['score', (await hollowServer()).url, ...flags]);
    expect(result).toMatchObject({
      code,
      stdout: '49\n',
      stderr: expect.stringMatching(/^Calling get_forecast\.\n/),
    });
  });

  it('needs a target', async () => {
    expect(await runCli(['score'])).toMatchObject({ code: 2, stderr: expect.stringContaining('give a URL') });
  });
});
