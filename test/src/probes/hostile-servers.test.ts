import { describe, expect, it } from 'vitest';
import { judge, ourFault } from '../../../scoring/index.js';
import { observeListing } from '../../../src/probes/index.js';
import { HOSTILE_SERVERS } from '../../support/hostile-servers.js';
import { mockServer } from '../../support/mock-server.js';
import { SHORT_TIMEOUT_MS } from '../../support/time.js';
import { codesOf, probeMock, remoteAt } from './probing.js';

const IMPATIENT = { timeoutMs: SHORT_TIMEOUT_MS };

describe('a tool list that cannot be read', () => {
  it.for([
    ['silence', 'timeout', IMPATIENT],
    ['a drip', 'timeout', IMPATIENT],
    ['an endless stream', 'too_large'],
    ['a compression bomb', 'too_large'],
    ['cursors that never end', 'too_many_pages'],
    ['JSON 100,000 deep', 'too_deep'],
    ['50,000 tools', 'too_many_items'],
  ])('%s', async ([kind, cause, options]) => {
    const [server, code] = HOSTILE_SERVERS[kind];
    const { probes, observation, report } = await probeMock(server, options);
    expect(probes.tools).toMatchObject({ state: 'failed', fault: 'theirs', cause });
    expect(report).toMatchObject({ status: 'live', tools: null, risk: 'unknown' });
    expect(report.score).toBeLessThanOrEqual(49);
    expect(codesOf(report)).toEqual(['list_failed', code]);
    expect(ourFault(observation, report)).toBeNull();
  });
});

describe('a tool list that is read, with a finding', () => {
  it.for(['cursors that loop', 'a $ref cycle', 'a $ref blow-up', 'NUL and lone surrogates'])(
    '%s',
    async (kind) => {
      const [server, code] = HOSTILE_SERVERS[kind];
      const { observation, report } = await probeMock(server);
      expect(report.status).toBe('live');
      expect(report.tools).not.toBeNull();
      expect(codesOf(report)).toEqual([code]);
      expect(ourFault(observation, report)).toBeNull();
    },
  );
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
