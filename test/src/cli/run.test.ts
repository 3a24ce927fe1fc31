import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli, startCli } from '../../support/cli.js';
import { tempDir, tempFile } from '../../support/files.js';
import { registryRow } from '../../support/mock-registry.js';
import { fleetFor, LOCAL_RUN_FLAGS, registryFor } from '../../support/pipeline.js';
import { freePort } from '../../support/postgres.js';
import { storePlace } from '../../support/stores.js';

const ESCAPE = '\u001B';

describe('run, list and show', () => {
  it('take a registry in and give reports out, for people and for programs', async () => {
    const { flags } = await storePlace();
    const fleet = await fleetFor({
      count: 3,
      hosts: 3,
      server: (index) => ({ behaviour: index ? 'live' : 'gated' }),
    });
    const run = ['run', '--registry', fleet.registryUrl, ...LOCAL_RUN_FLAGS, ...flags];

    const forPeople = await runCli(run, { tty: true });
    expect(forPeople.stderr).toContain('0 of 3 servers');
    expect(forPeople.stdout).toMatch(/answers MCP +3/);
    expect(forPeople.stdout).toContain(ESCAPE);
    const forPrograms = await runCli([...run, '--json']);
    expect(forPrograms.json()).toMatchObject({
      runId: 2,
      servers: 3,
      statuses: { live: 2, auth_required: 1 },
    });

    const reports = (await runCli(['list', '--json', ...flags])).jsonLines();
    expect((await runCli(['show', fleet.nameOf(1), '--json', ...flags])).json()).toEqual(reports[1]);
    const table = (await runCli(['list', ...flags], { tty: true, env: { NO_COLOR: '1' } })).stdout;
    expect(table.trim().split('\n').at(-1)).toContain(fleet.nameOf(0));
    expect(table).not.toContain(ESCAPE);
    expect((await runCli(['show', fleet.nameOf(1), ...flags])).stdout).toContain('get_forecast');

    const bundle = (await runCli(['show', fleet.nameOf(1), '--observation', ...flags])).stdout;
    expect((await runCli(['replay', tempFile('bundle.json', bundle), '--json'])).json()).toEqual(reports[1]);

    const unknown = await runCli(['show', 'SERVER-2', ...flags]);
    expect([unknown.code, unknown.stderr]).toEqual([
      2,
      expect.stringContaining(`did you mean ${fleet.nameOf(2)}?`),
    ]);
  });

  it('keep text as text in a spreadsheet', async () => {
    const { flags } = await storePlace();
    const texts = ['=HYPERLINK("x")', '+1+1', '@SUM(A1)', '\t-2+3', 'a;=1+1', '1-2', 'plain, "quoted"\nline'];
    const rows = texts.map((description, index) => registryRow(`com.example/s${index}`, { description }));
    await runCli(['run', '--registry', tempFile('rows.json', rows), ...flags]);

    const lines = (await runCli(['list', '--csv', ...flags])).stdout.trimEnd().split('\r\n');
    expect(lines[0]).toMatch(/^\uFEFFname,title,status/);
    expect(lines.slice(1).map((line) => line.split(/Z,/)[1])).toEqual([
      `"'=HYPERLINK(""x"")"`,
      "'+1+1",
      "'@SUM(A1)",
      "'-2+3",
      "a;'=1+1",
      "'1-2",
      '"plain, ""quoted"" line"',
    ]);
  });

  it('stop cleanly on Ctrl-C', async () => {
    const { flags } = await storePlace();
    const fleet = await fleetFor({ count: 2, hosts: 2, server: () => ({ behaviour: 'silent' }) });
    const args = ['run', '--registry', fleet.registryUrl, ...LOCAL_RUN_FLAGS, '--json', ...flags];
    const running = startCli(args);
    fleet.onRequest = () => running.stop();
    expect(await running.done).toMatchObject({
      code: 130,
      stderr: expect.stringContaining('resumes the run'),
    });

    Object.assign(fleet, { server: () => ({}), onRequest: undefined });
    expect((await runCli(args)).json()).toMatchObject({ runId: 1, resumed: true, statuses: { live: 2 } });
  });
});

it('run takes its contact from ASSAY_CONTACT, unless --contact is given', async () => {
  const [{ flags }, registry] = [await storePlace(), await registryFor({})];
  const agentOf = async (...more) => {
    const env = { ASSAY_CONTACT: 'ops@example.com' };
    await runCli(['run', '--registry', registry.url, '--no-probe', ...flags, ...more], { env });
    return registry.requests.at(-1).headers['user-agent'];
  };
  expect(await agentOf()).toContain('ops@example.com');
  expect(await agentOf('--contact', 'ann@example.com')).toContain('ann@example.com');
});

describe('bad input', () => {
  const expectOneLine = ({ code, stdout, stderr }, expectedCode, cause) => {
    expect({ code, stdout }).toEqual({ code: expectedCode, stdout: '' });
    expect(stderr.trimEnd().split('\n')).toEqual([expect.stringMatching(cause)]);
  };

  it('gets one line that names the cause', async () => {
    const { flags } = await storePlace();
    const run = (registry, ...more) => runCli(['run', '--registry', registry, ...flags, ...more]);
    expectOneLine(await run('no-such.jsonl'), 2, /no-such.jsonl.*no such file/);
    expectOneLine(await run(tempFile('rows.json', '{"servers": [ {"ser')), 2, /rows.json/);
    expectOneLine(await run('x.json', '--limit', 'ten'), 2, /--limit.*whole number/);
    expectOneLine(await run((await registryFor({ fault: () => ({ status: 404 }) })).url), 3, /404/);
  });

  it('makes no store for a reader, or for a file that is not there', async () => {
    const dataDir = join(tempDir(), 'store');
    expectOneLine(await runCli(['list', '--data-dir', dataDir]), 2, /there is no store/);
    expectOneLine(
      await runCli(['run', '--registry', 'no-such.jsonl', '--data-dir', dataDir]),
      2,
      /no such file/,
    );
    expect(existsSync(dataDir)).toBe(false);
  });

  it('names a database that is down, without its password', async () => {
    const env = { DATABASE_URL: `postgres://assay:hunter2@127.0.0.1:${await freePort()}/assay` };
    const result = await runCli(['list'], { env });
    expectOneLine(result, 2, /cannot use the database.*ECONNREFUSED/);
    expect(result.stderr).not.toContain('hunter2');
  });
});
