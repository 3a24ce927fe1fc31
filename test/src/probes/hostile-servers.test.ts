import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { judge, ourFault } from '../../../scoring/index.js';
import { observeListing } from '../../../src/probes/index.js';
import { DEFAULT_TOOLS, mockServer } from '../../support/mock-server.js';
import { codesOf, probeMock, remoteAt } from './probing.js';

const MEGABYTE = 1024 * 1024;
const IMPATIENT = { timeoutMs: 300 };

const onList = (list) => ({ methods: { 'tools/list': list } });
const withSchema = (inputSchema) => ({ tools: [{ ...DEFAULT_TOOLS[0], inputSchema }] });

function drip(_params, { response }) {
  response.writeHead(200, { 'content-type': 'application/json' }).write(' ');
  const timer = setInterval(() => response.write(' '), 10);
  response.on('close', () => clearInterval(timer));
}

function flood(_params, { stream }) {
  const response = stream();
  const block = Buffer.from(`: ${'x'.repeat(MEGABYTE)}\n\n`);
  response.on('drain', () => response.write(block)).write(block);
}

function bomb(_params, { send }) {
  const member = gzipSync(Buffer.alloc(MEGABYTE, ' '));
  const headers = { 'content-type': 'application/json', 'content-encoding': 'gzip' };
  send(200, Buffer.concat(Array(2000).fill(member)), headers);
}

function deepReply(_params, { message, send }) {
  const nested = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  const body = `{"jsonrpc":"2.0","id":${JSON.stringify(message.id)},"result":{"tools":[${nested}]}}`;
  send(200, body, { 'content-type': 'application/json' });
}

const endlessPages = ({ cursor = '0' }) => ({
  tools: [{ name: `t${cursor}` }],
  nextCursor: `${Number(cursor) + 1}`,
});
const manyTools = () => ({ tools: Array.from({ length: 50_000 }, (_, index) => ({ name: `t${index}` })) });

function doublingReferences(levels) {
  const level = (index) => {
    const next = { $ref: `#/$defs/d${index + 1}` };
    return [`d${index}`, { type: 'object', properties: { left: next, right: next } }];
  };
  const $defs = {
    ...Object.fromEntries(Array.from({ length: levels }, (_, index) => level(index))),
    [`d${levels}`]: {},
  };
  return { type: 'object', properties: { root: { $ref: '#/$defs/d0' } }, $defs };
}

describe('a tool list that cannot be read', () => {
  it.for([
    ['silence', () => new Promise(() => {}), 'timeout', IMPATIENT],
    ['a drip', drip, 'timeout', IMPATIENT],
    ['an endless stream', flood, 'too_large'],
    ['a compression bomb', bomb, 'too_large'],
    ['cursors that never end', endlessPages, 'too_many_pages'],
    ['JSON 100,000 deep', deepReply, 'too_deep'],
    ['50,000 tools', manyTools, 'too_many_items'],
  ])('%s', async ([, list, cause, options]) => {
    const { probes, observation, report } = await probeMock(onList(list), options);
    expect(probes.tools).toMatchObject({ state: 'failed', fault: 'theirs', cause });
    expect(report).toMatchObject({ status: 'live', tools: null, risk: 'unknown' });
    expect(report.score).toBeLessThanOrEqual(49);
    expect(report.findings.some(({ severity }) => severity === 'error')).toBe(true);
    expect(ourFault(observation, report)).toBeNull();
  });
});

describe('a tool list that is read, with a finding that a healthy server lacks', () => {
  it.for([
    ['cursors that loop', onList(() => ({ tools: DEFAULT_TOOLS, nextCursor: 'again' })), /cursor/],
    [
      'a $ref cycle',
      withSchema({
        type: 'object',
        properties: { a: { $ref: '#/$defs/a' } },
        $defs: { a: { $ref: '#/$defs/a' } },
      }),
      /schema/,
    ],
    ['a $ref blow-up', withSchema(doublingReferences(40)), /schema/],
    [
      'NUL and lone surrogates',
      { tools: [{ ...DEFAULT_TOOLS[0], name: 'a\0b', description: 'Reads \uD800 and \0.' }] },
      /./,
    ],
  ])('%s', async ([, options, topic]) => {
    const [{ observation, report }, healthy] = await Promise.all([probeMock(options), probeMock()]);
    expect(report.status).toBe('live');
    expect(report.tools).not.toBeNull();
    expect(codesOf(report).filter((code) => !codesOf(healthy.report).includes(code))).toContainEqual(
      expect.stringMatching(topic),
    );
    expect(ourFault(observation, report)).toBeNull();
  });
});

describe('a handshake that never comes', () => {
  it.for([
    ['silence', () => true, 'timeout', IMPATIENT],
    ['a redirect loop', ({ send }) => send(307, '', { location: '/mcp' }), 'too_many_redirects'],
  ])('%s', async ([, intercept, cause, options]) => {
    const { probes, report } = await probeMock({ intercept }, options);
    expect(probes.handshake).toMatchObject({ state: 'failed', fault: 'theirs', cause });
    expect(report.score).toBeLessThanOrEqual(10);
    expect(report.findings).not.toEqual([]);
  });
});

describe('a way to a private address', () => {
  it('by a redirect', async () => {
    const inner = await mockServer();
    const { probes, report } = await probeMock({
      intercept: ({ send }) => send(307, '', { location: inner.url }),
    });
    expect(probes.handshake.cause).toBe('private_address');
    expect(codesOf(report)).toContainEqual(expect.stringMatching(/private/));
    expect(inner.requests).toEqual([]);
  });

  it('by a name', async () => {
    const inner = await mockServer();
    const remotes = [remoteAt(`http://inner.test:${inner.port}/mcp`)];
    const listing = { name: 'test.example/inner', status: 'active', remotes, packages: [], warnings: [] };
    const resolver = async () => [{ address: '127.0.0.1', family: 4 }];
    const report = judge(await observeListing(listing, { resolver }));
    expect(report).toMatchObject({ status: 'not_probed', reason: 'private_address' });
    expect(codesOf(report)).toContainEqual(expect.stringMatching(/private/));
    expect(inner.requests).toEqual([]);
  });
});
