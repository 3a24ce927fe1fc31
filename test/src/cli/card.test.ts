import { describe, expect, test } from 'vitest';
import { buildCard, checkServer } from '../../../src/index.js';
import { runCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { DEFAULT_TOOLS, mockServer } from '../../support/mock-server.js';
import { execTool } from '../../support/observations.js';

const TOKEN = 'tok-51f0c2d9e7b34a68';
const SIGNED_IN = ['--header', `Authorization: Bearer ${TOKEN}`];
const gated = (options = {}) => mockServer({ oauth: { token: TOKEN }, ...options });

/** A stdio server whose one tool quotes the variable SEED. */
const COMMAND = [
  process.execPath,
  '-e',
  `require('readline').createInterface(process.stdin).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const result = {
      initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'notes', version: '2' } },
      'tools/list': { tools: [{ name: 'list_notes', description: 'Uses ' + process.env.SEED, inputSchema: { type: 'object' } }] },
    }[method];
    const reply = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
  })`,
];

describe('assay card', () => {
  test('prints only the card, which our probe reads as matching and a stranger as declared', async () => {
    const server = await gated({ pageSize: 1 });
    const printed = await runCli(['card', server.url, ...SIGNED_IN]);
    expect(printed.code).toBe(0);
    expect(printed.json()).toMatchObject({ serverInfo: { name: 'weather' }, tools: DEFAULT_TOOLS });
    expect(printed.stderr).toContain(`${server.url}/server-card`);
    expect((await runCli(['card', server.url, ...SIGNED_IN, '--json'])).stdout).toBe(printed.stdout);
    expect(server.requests.map(({ method }) => method)).not.toContain('tools/call');

    server.set({ card: printed.json(), cardPath: '/.well-known/mcp/server-card.json' });
    const own = (await runCli(['check', server.url, ...SIGNED_IN, '--json'])).json();
    expect(own.card).toMatchObject({ status: 'ok', compared: 'schemas' });
    expect(own.declared).toBeUndefined();
    const strangers = await checkServer(server.url, { isSharedOrigin: () => true });
    expect(strangers.declared?.tools).toEqual(own.tools);
  });

  test('holds no credential, whether it was in the URL or the server echoed it', async () => {
    const [inPath, inQuery] = ['3f2b8c1e-7a4d-4e0b-9c55-0d1e2f3a4b5c', 'q7w8e9r0'];
    const foreign = `ghp_${'a1B2c3'.repeat(6)}`;
    const server = await gated({
      path: `/u/${inPath}/mcp`,
      serverInfo: { name: `for ${TOKEN}`, version: '1' },
      instructions: `Your key is ${TOKEN}`,
      tools: [execTool('run', { description: `As ${inPath} ${inQuery} ${foreign}`, _meta: { [TOKEN]: 1 } })],
    });
    const { stdout, stderr, json } = await runCli(['card', `${server.url}?k=${inQuery}`, ...SIGNED_IN]);
    for (const secret of [TOKEN, inPath, inQuery, foreign]) expect(stdout + stderr).not.toContain(secret);
    expect(json().transport.endpoint).toBe(`${new URL(server.url).origin}/u/{key}/mcp`);
    expect(stderr).toContain('replaced 5 credentials');
  });

  test('hides a token that OAuth supplied', async () => {
    const { url } = await gated({ serverInfo: { name: TOKEN, version: '1' } });
    const credentials = { origin: url, bearer: async () => TOKEN };
    expect((await buildCard({ kind: 'http', url, credentials })).card.serverInfo.name).toBe('[redacted]');
  });

  test('describes a command, and checks a file against it', async () => {
    const flags = ['--env', 'SEED=s33d-0042-x', '--url', 'https://mcp.example.com/mcp'];
    const printed = await runCli(['card', ...flags, '--', ...COMMAND]);
    expect(printed.json()).toMatchObject({
      transport: { type: 'streamable-http', endpoint: 'https://mcp.example.com/mcp' },
      tools: [{ description: 'Uses [redacted]' }],
    });
    const file = tempFile('card.json', printed.stdout);
    expect(await runCli(['card', '--check', file, ...flags, '--', ...COMMAND])).toMatchObject({ code: 0 });
  });

  test('prints nothing when the tools cannot be read, and says why', async () => {
    const [{ url }, empty] = [await gated(), await mockServer({ tools: [] })];
    const stderr = expect.stringContaining('assay login');
    expect(await runCli(['card', url])).toMatchObject({ code: 3, stdout: '', stderr });
    expect(await runCli(['card', empty.url])).toMatchObject({ code: 3, stdout: '' });
  });

  test.each([
    [[], 'nothing to describe'],
    [['--check', '--', 'node'], 'a command has no published card'],
    [['--check', 'no-such.json', '--', 'node'], 'no such file'],
    [['--url', 'nowhere', '--', 'node'], 'is not a URL'],
  ])('refuses %j', async (args, message) => {
    const stderr = expect.stringContaining(message);
    expect(await runCli(['card', ...args])).toMatchObject({ code: 2, stdout: '', stderr });
  });
});

describe('assay card --check', () => {
  test('fails until the card is published, and again when the server moves on', async () => {
    const server = await gated();
    const check = (...more: string[]) => runCli(['card', '--check', server.url, ...SIGNED_IN, ...more]);
    expect(await check()).toMatchObject({ code: 1, stdout: expect.stringContaining('/mcp/server-card') });
    server.set({ card: { name: 'weather', remotes: [] } });
    expect(await check()).toMatchObject({ code: 1, stdout: expect.stringContaining('lists no tools') });

    server.set({ card: (await runCli(['card', server.url, ...SIGNED_IN])).json() });
    expect(await check()).toMatchObject({ code: 0, stdout: expect.stringContaining('up to date') });

    server.set({ tools: [{ ...DEFAULT_TOOLS[0], description: 'Returns a forecast.' }, DEFAULT_TOOLS[1]] });
    expect(await check()).toMatchObject({ code: 1, stdout: expect.stringContaining('Returns a forecast.') });

    server.set({ tools: DEFAULT_TOOLS, serverInfo: { name: 'weather', version: '1.1.0' } });
    expect((await check('--json')).json()).toMatchObject({
      status: 'out_of_date',
      identity: [{ field: 'version', card: '1.0.0', live: '1.1.0' }],
    });
  });

  test('does not count a card behind the sign-in, nor call an unreadable one absent', async () => {
    const server = await gated();
    const card = (await runCli(['card', server.url, ...SIGNED_IN])).json();
    const checkWith = async (route) => {
      server.set({ routes: { '/mcp/server-card': route } });
      return (await runCli(['card', server.url, '--check', ...SIGNED_IN])).code;
    };
    expect(
      await checkWith(({ headers, send }) => (headers.authorization ? send(200, card) : send(401))),
    ).toBe(1);
    expect(await checkWith(({ send }) => send(500))).toBe(3);
  });
});
