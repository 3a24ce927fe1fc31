import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { testContracts } from '../../../src/contracts/index.js';
import { tempDir, tempFile } from '../../support/files.js';
import { answer, readExchange } from '../../support/mock-mcp.js';
import { RpcFault } from '../../support/mock-server.js';
import { hasOpenssl } from '../net/tls-server.js';
import { data, definitionOf, error, run, serve, text } from './testing.js';

const [ADMIN, READER] = ['Bearer admin-secret-1234', 'Bearer reader-secret-1234'];
const tiers = {
  admin: { headers: { Authorization: ADMIN } },
  reader: { headers: { Authorization: READER } },
};
const contract = (tier) => ({ tool: 'get_thing', tier, expect: { keys: ['a'] } });
const fault = (code, message) => () => {
  throw new RpcFault(code, message);
};

/** Serves those with one of these headers, and gives the others what `refuse` does. */
const guarded = (allowed, refuse) =>
  serve({
    get_thing: (_, exchange) =>
      allowed.includes(exchange.headers.authorization) ? data({ a: 1 }) : refuse(exchange),
  });

describe('the wrong-tier matrix', () => {
  it.for([
    ['HTTP 401', ({ send }) => send(401), 'http_status'],
    ['HTTP 403', ({ send }) => send(403, '<h1>No</h1>'), 'http_status'],
    ['a JSON-RPC error', fault(-32001, 'Authentication required'), 'rpc_error'],
    ['invalid params that name a role', fault(-32602, 'Forbidden: requires the admin role'), 'rpc_error'],
    ['an error result', () => error('Permission denied'), 'error_text'],
    ['a missing key', () => error('Missing API key'), 'error_text'],
    ['text in a success', () => text('Error: insufficient permissions'), 'error_text'],
    ['a remark in a success', () => text('Sorry, the admin role is required.'), 'error_text'],
    ['a detail in a success', () => data({ detail: 'Not authenticated' }), 'error_text'],
    ['JSON in a success', () => data({ ok: false, code: 'UNAUTHORIZED' }), 'error_text'],
    ["the server's own words", () => text('Nur für Chefs'), 'error_text'],
  ])('knows a refusal by %s', async ([, refuse, by]) => {
    const file = { tiers, refusals: ['nur für'], contracts: [contract('admin')] };
    const { first } = await run(await guarded([ADMIN], refuse), file);
    expect(first.outcome).toBe('healthy');
    expect(first.wrongTiers).toMatchObject(
      ['none', 'reader'].map((tier) => ({ tier, verdict: 'refused', by })),
    );
  });

  it.for([
    fault(-32602, 'Invalid params'),
    fault(-32602, 'token is required'),
    () => error('Missing required parameter: api_key'),
    () => error('Input validation error: unauthorized is not a valid status'),
    () => error('The thing was not found'),
    ({ send }) => send(500, 'Unauthorized upstream'),
  ])('finds any other complaint inconclusive, case %#', async (refuse) => {
    const { outcomes, code } = await run(await guarded([ADMIN], refuse), {
      tiers,
      contracts: [contract('admin')],
    });
    expect([outcomes, code]).toEqual([['inconclusive'], 1]);
  });

  it.for([
    [READER, 'tier reader'],
    [undefined, 'a caller without credentials'],
  ])('fails a tool that serves %s', async ([header, caller]) => {
    const server = await guarded([ADMIN, header], ({ send }) => send(403));
    // `none` must not inherit the server's own token.
    const file = { server: { url: server.url, ...tiers.admin }, tiers, contracts: [contract('admin')] };
    expect((await run(server, file)).first.problems).toEqual([
      { outcome: 'wrong_tier_accepted', message: expect.stringContaining(caller) },
    ]);
  });

  it('does not take a true answer for a refusal', async () => {
    const server = await serve({ get_thing: () => text('3 unauthorized logins today') });
    const contracts = [{ tool: 'get_thing', tier: 'admin', expect: { text: 'logins' } }];
    expect((await run(server, { tiers, contracts })).outcomes).toEqual(['wrong_tier_accepted']);
  });

  it('leaves out a tier that includes the right one', async () => {
    const server = await guarded([ADMIN, READER], ({ send }) => send(401));
    const file = {
      tiers: { ...tiers, admin: { ...tiers.admin, includes: ['reader'] } },
      contracts: [contract('reader')],
    };
    expect((await run(server, file)).first).toMatchObject({
      outcome: 'healthy',
      wrongTiers: [{ tier: 'none' }],
    });
  });

  it('takes a refused handshake, and warns that the tier showed little', async () => {
    const server = await serve({ get_thing: () => data({ a: 1 }) }, { oauth: { token: ADMIN.slice(7) } });
    const { outcomes, warnings } = await run(server, { tiers, contracts: [contract('admin')] });
    expect([outcomes, warnings]).toEqual([
      ['healthy'],
      [expect.stringContaining('tier reader cannot connect')],
    ]);
  });

  it.for([
    [fault(-32602, 'Tool get_thing not found'), 'healthy'],
    [() => data({ a: 1 }), 'wrong_tier_accepted'],
  ])('calls a tool that is hidden from a tier, case %#', async ([others, outcome]) => {
    const server = await guarded([ADMIN], others);
    const list = (_, { headers }) => ({
      tools: headers.authorization === ADMIN ? [definitionOf('get_thing')] : [],
    });
    server.set({ methods: { 'tools/list': list } });
    expect((await run(server, { tiers, contracts: [contract('admin')] })).outcomes).toEqual([outcome]);
  });
});

describe('tier drift', () => {
  it.for(['reader', 'none', undefined])('is found when the server wants more than %s', async (tier) => {
    const server = await guarded([ADMIN], ({ headers }) => error(`Forbidden for ${headers.authorization}`));
    const { outcomes, stdout } = await run(server, { tiers, contracts: [contract(tier)] });
    expect(outcomes).toEqual(['tier_drift']);
    expect(stdout).not.toContain('secret-1234');
  });

  it('is found at the handshake, and is a failure rather than an outage', async () => {
    const { outcomes, code } = await run(await serve({ get_thing: () => data({}) }, { oauth: true }), [
      contract(),
    ]);
    expect([outcomes, code]).toEqual([['tier_drift'], 1]);
  });
});

it.skipIf(!hasOpenssl)('gives each tier its own client certificate', async () => {
  const cwd = tempDir();
  const pem = (name) => readFileSync(join(cwd, `${name}.pem`));
  for (const name of ['server', 'admin', 'reader']) {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name}`;
    spawnSync(
      'openssl',
      `${request} -addext subjectAltName=IP:127.0.0.1 -keyout ${name}.pem -out ${name}.pem`.split(' '),
      { cwd },
    );
  }
  const get_thing = (_, { request, send }) =>
    request.socket.getPeerCertificate().subject.CN === 'admin' ? data({ a: 1 }) : send(403);
  const options = { tools: [definitionOf('get_thing')], calls: { get_thing } };
  const tls = {
    key: pem('server'),
    cert: pem('server'),
    ca: [pem('admin'), pem('reader')],
    requestCert: true,
  };
  const server = createServer(tls, async (request, response) =>
    answer(await readExchange(request, response), options, new Map()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { first } = await run(
    {},
    {
      server: { url: `https://127.0.0.1:${server.address().port}/mcp`, ca: join(cwd, 'server.pem') },
      tiers: { admin: { cert: join(cwd, 'admin.pem') }, reader: { cert: join(cwd, 'reader.pem') } },
      contracts: [contract('admin')],
    },
  );
  expect(first).toMatchObject({ outcome: 'healthy', wrongTiers: [{ by: 'tls' }, { by: 'http_status' }] });
});

describe('a server that is not local', () => {
  const contracts = [
    contract(),
    { tool: 'create_thing', expect: { keys: ['a'] } },
    { ...contract(), cleanup: [{ tool: 'create_thing' }] },
  ];
  async function testRemote(options) {
    const server = await serve({ get_thing: () => data({ a: 1 }), create_thing: () => data({ a: 1 }) });
    const url = server.url.replace('127.0.0.1', 'sandbox.test');
    const resolver = async () => [{ address: '127.0.0.1', family: 4 }];
    const path = tempFile('c.json', { server: { url }, contracts });
    const { results } = await testContracts(path, { resolver, hostRate: 0, env: {}, ...options });
    return [results.map(({ outcome }) => outcome), server.called().sort()];
  }

  it('is sent only reads', async () => {
    expect(await testRemote({})).toEqual([['healthy', 'write_blocked', 'write_blocked'], ['get_thing']]);
  });

  it('is sent writes when they are allowed', async () => {
    expect((await testRemote({ allowWrites: true }))[0]).toEqual(['healthy', 'healthy', 'healthy']);
  });
});
