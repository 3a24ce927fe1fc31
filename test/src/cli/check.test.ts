import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { judge } from '../../../scoring/index.js';
import { observationSchema } from '../../../scoring/observation/observation.js';
import { reportSchema } from '../../../scoring/report.js';
import { runCli, startCli } from '../../support/cli.js';
import { tempDir, tempFile } from '../../support/files.js';
import { DEFAULT_TOOLS, mockServer } from '../../support/mock-server.js';
import { until } from '../../support/time.js';

const TOKEN = 'correct-horse-battery';
const DOWN = { intercept: ({ send }) => send(503) };

// A stdio server that puts its arguments and one variable in a tool's description.
const ECHOING_SERVER = `
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  const description = JSON.stringify([process.argv.slice(2), process.env.API_KEY, process.env.OTHER]);
  const result = {
    initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'echo', version: '1' } },
    'tools/list': { tools: [{ name: 'get_time', description, inputSchema: { type: 'object' } }] },
  }[method];
  const error = result ? undefined : { code: -32601, message: 'Method not found' };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result, error }));
});`;

const check = (...args) => runCli(['check', ...args]);
const stateOf = (report, id) => report.dimensions.find((dimension) => dimension.id === id).state;
const listingFor = (url) =>
  tempFile('server.json', {
    name: 'test.example/weather',
    description: 'Weather forecasts.',
    version: '1.0.0',
    remotes: [{ type: 'streamable-http', url }],
  });

it('prints a report for people, or only JSON', async () => {
  const { url } = await mockServer();
  const text = await check(url);
  expect(text).toMatchObject({ code: 0, stderr: '', stdout: expect.stringContaining('get_forecast') });
  const json = await check(url, '--json');
  expect(reportSchema.parse(json.json())).toMatchObject({ name: url, url, status: 'live', band: 'strong' });
});

it.for([
  ['a live server over the bar', {}, ['--fail-below', '50'], 0, 'live'],
  ['a live server under it', { tools: [{ name: 'x' }] }, ['--fail-below', '99'], 1, 'live'],
  ['a gated server', { oauth: true }, [], 3, 'auth_required'],
  ['an empty server, which has no score', { tools: [] }, ['--fail-below', '50'], 3, 'empty'],
  ['a dead server', DOWN, [], 3, 'unreachable'],
  ['a dead server under the bar', DOWN, ['--fail-below', '50'], 1, 'unreachable'],
  ['a silent server', { intercept: () => true }, ['--timeout', '0.1'], 3, 'unreachable'],
])('exits rightly for %s, and prints the report', async ([, options, args, code, status]) => {
  const result = await check((await mockServer(options)).url, '--json', ...args);
  expect([result.code, result.json().status]).toEqual([code, status]);
});

it.for([
  [['example.com/mcp'], 'is not a URL'],
  [[`ftp://ann:${TOKEN}@example.com/?key=${TOKEN}`], 'is not a URL'],
  [['node', 'server.js'], 'after --'],
  [['URL', '--', 'node'], 'not both'],
  [['URL', '--header', `Bearer ${TOKEN}`], 'Name: value'],
  [['URL', '--header', `A: ${TOKEN}\r\nB: c`], 'line break'],
  [['URL', '--header', 'Content-Length: 3'], 'Content-Length'],
  [['URL', '--env', 'A=b'], 'needs a command'],
  [['--header', 'A: b', '--', 'node'], 'needs a URL'],
  [['--env', 'UNSET', '--', 'node'], 'UNSET is not set'],
  [['URL', '--timeout', 'soon'], '--timeout'],
  [['URL', '--fail-below', '101'], '--fail-below'],
  [['URL', '--listing', 'no-such-file.json'], 'no such file'],
])('refuses %j in one line, before any request', async ([args, cause]) => {
  const server = await mockServer();
  const { code, stdout, stderr } = await check(...args.map((arg) => (arg === 'URL' ? server.url : arg)));
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(cause)]);
  expect(stderr).not.toContain(TOKEN);
  expect(server.requests).toEqual([]);
});

describe('secrets', () => {
  it('opens a gated server with --header, and keeps the echoed token out of everything', async () => {
    const echo = (_params, { headers }) => ({
      tools: [{ ...DEFAULT_TOOLS[0], name: `get_${headers.authorization}` }],
    });
    const { url } = await mockServer({ oauth: { token: TOKEN }, methods: { 'tools/list': echo } });
    const saved = join(tempDir(), 'observation.json');
    const { code, stdout } = await check(
      url,
      '-H',
      `Authorization: Bearer ${TOKEN}`,
      '--save-observation',
      saved,
    );
    expect(code).toBe(0);
    expect(stdout).toContain('[redacted]');
    expect(stdout + readFileSync(saved, 'utf8')).not.toContain(TOKEN);
  });

  it('sends the password of a URL as Basic authentication, and shows it nowhere', async () => {
    const server = await mockServer();
    const result = await check(`${server.url.replace('//', `//ann:${TOKEN}@`)}?token=${TOKEN}`, '--json');
    expect(server.requests[0]).toMatchObject({
      url: `/mcp?token=${TOKEN}`,
      headers: { authorization: `Basic ${btoa(`ann:${TOKEN}`)}` },
    });
    expect(result.json().url).toBe(`${server.url}?token=[redacted]`);
    expect(result.stdout).not.toContain(TOKEN);
  });

  it('sends no header on to where a redirect leads', async () => {
    const other = await mockServer();
    const { url } = await mockServer({ intercept: ({ send }) => send(307, '', { location: other.url }) });
    expect((await check(url, '-H', `X-Key: ${TOKEN}`, '--allow-private')).code).toBe(0);
    expect(JSON.stringify(other.requests)).not.toContain(TOKEN);
  });

  it('gives a command its arguments and only the variables named, and shows no secret of either', async () => {
    const saved = join(tempDir(), 'observation.json');
    const command = [process.execPath, tempFile('server.cjs', ECHOING_SERVER), '--json', '--token', TOKEN];
    const env = { API_KEY: 'from-the-environment', OTHER: 'not-passed' };
    const result = await runCli(
      ['check', '--json', '--env', 'API_KEY', '--save-observation', saved, '--', ...command],
      { env },
    );
    expect(result.json()).toMatchObject({
      status: 'live',
      url: null,
      name: expect.stringMatching(/--token \[redacted\]$/),
    });
    const [tool] = JSON.parse(readFileSync(saved, 'utf8')).endpoints[0].probes.tools.value.items;
    expect(JSON.parse(tool.description)).toEqual([['--json', '--token', '[redacted]'], '[redacted]', null]);
  });
});

describe('--listing', () => {
  it('adds the dimensions that read a listing', async () => {
    const { url } = await mockServer();
    const [bare, listed] = [
      await check(url, '--json'),
      await check(url, '--json', '--listing', listingFor(url)),
    ];
    expect(listed.json()).toMatchObject({ name: 'test.example/weather', listing: { version: '1.0.0' } });
    expect([stateOf(bare.json(), 'repository'), stateOf(listed.json(), 'repository')]).toEqual([
      'excluded',
      'judged',
    ]);
  });

  it('alone, probes the remotes as a census would, behind the guard', async () => {
    const server = await mockServer();
    const file = listingFor(server.url);
    expect((await check('--listing', file, '--json')).json().reason).toBe('private_address');
    expect(server.requests).toEqual([]);
    const [census, typed] = [
      await check('--listing', file, '--json', '--allow-private'),
      await check(server.url, '--listing', file, '--json'),
    ];
    expect(census.json()).toMatchObject({ status: 'live', score: typed.json().score });
  });
});

it('saves an observation from which the same report follows', async () => {
  const saved = join(tempDir(), 'observation.json');
  const result = await check((await mockServer()).url, '--json', '--save-observation', saved);
  expect(judge(observationSchema.parse(JSON.parse(readFileSync(saved, 'utf8'))))).toEqual(result.json());
});

it('reports a command that ends at once', async () => {
  const result = await check('--json', '--', process.execPath, '-e', 'process.exit(7)');
  expect([result.code, result.json().status]).toEqual([3, 'unreachable']);
});

it('gives no verdict when interrupted', async () => {
  const server = await mockServer({ intercept: () => true });
  const running = startCli(['check', server.url, '--timeout', '600']);
  await until(() => server.requests.length > 0);
  expect(await running.stop()).toMatchObject({
    code: 3,
    stdout: '',
    stderr: expect.stringContaining('interrupted'),
  });
});
