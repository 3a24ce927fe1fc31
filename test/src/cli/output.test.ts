import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { PassThrough, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { main } from '../../../src/cli/main.js';
import { jsonLine } from '../../../src/common/text/json-line.js';
import { escapeCiCommands } from '../../../src/common/text/visible-text.js';
import { nodeArgsFor, runCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { registryRow } from '../../support/mock-registry.js';
import { storePlace } from '../../support/stores.js';

const FULL_DISK = 'assay: cannot write to standard output: the disk is full\n';
const CI_COMMAND = /^\s*::|##\w*\[/m;

const failing = (code) =>
  new Writable({ write: (_chunk, _encoding, done) => done(Object.assign(new Error(code), { code })) });

/** Starts a command with some of its streams replaced. `output` gathers what the others get. */
function start(args, streams) {
  const interruption = new AbortController();
  const command = { output: '', stop: () => interruption.abort() };
  const gathered = new PassThrough().on('data', (chunk) => {
    command.output += chunk;
  });
  const io = { stdin: new PassThrough(), stdout: gathered, stderr: gathered, env: {}, ...streams };
  return Object.assign(command, { code: main(args, { ...io, interrupted: () => interruption.signal }) });
}

describe('output that cannot be written', () => {
  it('is one line and exit code 2 on a full disk, nothing on a closed pipe, and no matter on stderr', async () => {
    const { flags } = await storePlace();
    const registry = tempFile('rows.jsonl', JSON.stringify(registryRow('com.example/weather')));
    const run = ['run', '--registry', registry, '--no-probe', '--log-level', 'info', ...flags];
    expect(await start(run, { stderr: failing('ENOSPC') }).code).toBe(0);

    const serving = start(['serve', '--port', '0', '--log-level', 'debug', ...flags], {
      stderr: failing('EPIPE'),
    });
    const [url] = await vi.waitUntil(() => /http:\/\/[\d.:]+/.exec(serving.output), { timeout: 30_000 });
    for (const path of ['/healthz', '/']) expect((await fetch(url + path)).status).toBe(200);
    serving.stop();
    expect(await serving.code).toBe(0);

    for (const args of [['--help'], ['components'], ['list', '--csv', ...flags], ['export', ...flags]]) {
      const full = start(args, { stdout: failing('ENOSPC') });
      expect([await full.code, full.output]).toEqual([2, FULL_DISK]);
    }
    const closed = start(['list', '--json', ...flags], { stdout: failing('EPIPE') });
    expect([await closed.code, closed.output]).toEqual([0, '']);
  });

  it.skipIf(!existsSync('/bin/sh'))('is noticed when a file takes only the start of a write', async () => {
    const file = tempFile('help.txt', '');
    const command = [process.execPath, ...nodeArgsFor('src/cli/bin.ts'), '--help'];
    const child = spawn('/bin/sh', ['-c', 'ulimit -f 1; exec "$@" > "$0"', file, ...command], {
      // The limit would cut the loader's cached files short too.
      env: { ...process.env, TSX_DISABLE_CACHE: '1' },
    });
    const [[code], stderr] = await Promise.all([once(child, 'exit'), text(child.stderr)]);
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(/^assay: cannot write to standard output: .*\n$/),
    ]);
    expect(readFileSync(file, 'utf8')).toMatch(/^Usage/);
  });
});

describe("a CI system's commands", () => {
  it.each([
    ['::error::x', '\\u003a:error::x'],
    ['a\n \t\u00A0:::stop-commands::x', 'a\n \t\u00A0\\u003a::stop-commands::x'],
    ['a\r\u001B[1m::add-mask::x', 'a\r\u001B[1m\\u003a:add-mask::x'],
    [
      'a ###[error] ##vso[task.complete] ##teamcity[b]',
      'a ##\\u0023[error] #\\u0023vso[task.complete] #\\u0023teamcity[b]',
    ],
    ['## Title: std::vector at [::1]', '## Title: std::vector at [::1]'],
  ])('are escaped in %j', (given, printed) => {
    expect(escapeCiCommands(given)).toBe(printed);
  });

  it('are escaped in JSON, which keeps its value', () => {
    const unit = fc.constantFrom('#', '##', '[', 'vso', '::', '\\', '"', '\n', '\u2028', ' ');
    fc.assert(
      fc.property(fc.string({ unit }), (value) => {
        const line = jsonLine({ [value]: value });
        expect(line).not.toMatch(CI_COMMAND);
        expect(JSON.parse(line)).toEqual({ [value]: value });
      }),
      { seed: 1 },
    );
  });

  it('reach neither stream, at the start of a row, after wrapping or in an error', async () => {
    const description = `Returns ${'::error::a '.repeat(40)}##vso[task.complete]`;
    const before = tempFile('before.json', JSON.stringify([{ name: '::error::b' }]));
    const after = tempFile('after.json', JSON.stringify([{ name: '::error::b', description }]));
    for (const args of [
      ['classify', after],
      ['diff', before, after],
      ['classify', '##[error]'],
    ]) {
      const { stdout, stderr } = await runCli(args);
      expect(stdout + stderr).toMatch(/\\u00(3a:error|23\[error)/);
      expect(stdout + stderr).not.toMatch(CI_COMMAND);
    }
  });
});
