import { describe, expect, it } from 'vitest';
import { DEFAULT_TOOLS, mockServer } from '../../support/mock-server.js';
import { CARD, dimensionOf, probeMock } from './probing.js';

const CARD_TYPE = 'application/mcp-server-card+json';
const CATALOG = '/.well-known/ai-catalog.json';
const RESOURCE = '/.well-known/oauth-protected-resource';
const EARLIER_CARD = { serverInfo: { name: 'weather', version: '1.0.0' }, tools: DEFAULT_TOOLS };

const catalogOf = (...entries) => ({ entries: entries.map((entry) => ({ type: CARD_TYPE, ...entry })) });
const everyGet = (answer) => ({ intercept: (exchange) => exchange.httpMethod === 'GET' && answer(exchange) });
const pathsWith = ({ requests }, pattern) =>
  requests.map(({ path }) => path).filter((path) => pattern.test(path));

describe('cards', () => {
  it.for([
    ['endpoint', { '/mcp/server-card': CARD }],
    ['well_known', { '/.well-known/mcp/server-card.json': CARD }],
    ['well_known', { '/.well-known/mcp.json': CARD }],
    ['catalog', { [CATALOG]: catalogOf({ data: CARD }) }],
    ['catalog', { [CATALOG]: catalogOf({ url: '/cards/a' }), '/cards/a': CARD }],
    ['catalog', { '/.well-known/mcp.json': catalogOf({ data: CARD }) }],
  ])('finds one (%s, case %#)', async ([location, routes]) => {
    const { probes } = await probeMock({ routes });
    expect(probes.cards.value).toMatchObject([{ location, body: CARD }]);
  });

  it('keeps each, the nearest first, so that one with tools is compared', async () => {
    const { probes, report } = await probeMock({
      card: CARD,
      routes: { '/.well-known/mcp.json': EARLIER_CARD },
    });
    expect(probes.cards.value.map(({ body }) => body)).toEqual([CARD, EARLIER_CARD]);
    expect(report.card.status).toBe('ok');
  });

  it.for([
    ['a web page', ({ send }) => send(200, '<html></html>', { 'content-type': 'text/html' })],
    ['the same JSON', ({ send }) => send(200, { status: 'ok' })],
    ['a JSON-RPC error', ({ error }) => error(-32000, 'Use POST')],
    ['an open stream', ({ stream }) => stream()],
    ['a refusal', ({ send }) => send(403)],
  ])('finds none, and no OAuth, where every path gives %s', async ([, answer]) => {
    const { probes } = await probeMock(everyGet(answer));
    expect(probes).toMatchObject({
      cards: { value: [] },
      resourceMetadata: { value: null },
      challenge: { value: null },
    });
  });

  it('does not say "none" when a place could not be read', async () => {
    const routes = { '/.well-known/mcp.json': ({ send }) => send(500) };
    expect((await probeMock({ routes })).probes.cards).toMatchObject({ cause: 'server_error' });
    expect((await probeMock({ routes, card: CARD })).probes.cards.value).toHaveLength(1);
  });

  it('fetches a few cards of a large catalog, or only its own', async () => {
    const others = Array.from({ length: 500 }, (_, index) => ({ url: `/cards/${index}` }));
    const { server } = await probeMock({ routes: { [CATALOG]: catalogOf(...others) } });
    expect(pathsWith(server, /^\/cards/)).toHaveLength(3);
    const routes = { [CATALOG]: catalogOf(...others, { url: '/mcp/card' }), '/mcp/card': CARD };
    const found = await probeMock({ routes });
    expect(found.probes.cards.value).toHaveLength(1);
    expect(pathsWith(found.server, /^\/cards/)).toEqual([]);
  });
});

describe('OAuth metadata', () => {
  it('is read for a gated server, and no client is registered', async () => {
    const { server, probes, report } = await probeMock({ oauth: true, card: CARD });
    expect(probes.resourceMetadata.value.body.resource).toBe(server.url);
    expect(probes.issuerMetadata.value.document.body.issuer).toBe(server.origin);
    expect(probes.cards.value).toHaveLength(1);
    expect(report).toMatchObject({ status: 'auth_required', band: null });
    expect(pathsWith(server, /register|token|authorize$/)).toEqual([]);
  });

  it("is looked for in the specification's order", async () => {
    const routes = {
      [RESOURCE]: ({ origin, send }) =>
        send(200, { resource: origin, authorization_servers: [`${origin}/t/`] }),
      '/t/.well-known/openid-configuration': { issuer: 'found' },
    };
    const oauth = { challenge: 'Bearer resource_metadata="/named"', resourceMetadata: null };
    const { server, probes } = await probeMock({ oauth, routes });
    expect(pathsWith(server, /named|oauth|openid/)).toEqual([
      '/named',
      `${RESOURCE}/mcp`,
      RESOURCE,
      '/.well-known/oauth-authorization-server/t',
      '/.well-known/openid-configuration/t',
      '/t/.well-known/openid-configuration',
    ]);
    expect(probes.issuerMetadata.value.document.body).toEqual({ issuer: 'found' });
  });

  it('is taken from the origin, as 2025-03-26 has it, when no resource metadata names an issuer', async () => {
    const { server, probes } = await probeMock({ oauth: { challenge: 'Bearer', resourceMetadata: null } });
    expect(probes.resourceMetadata.value).toBeNull();
    expect(probes.issuerMetadata.value.issuer).toBe(server.origin);
  });

  it('is absent, not failed, for a server that takes a plain key', async () => {
    const { probes } = await probeMock({
      oauth: { challenge: 'Bearer', resourceMetadata: null, issuerMetadata: null },
    });
    expect(probes).toMatchObject({
      resourceMetadata: { value: null },
      issuerMetadata: { value: { document: null } },
    });
  });

  it('is not claimed by an open server that fails on paths it does not know', async () => {
    const { report } = await probeMock(everyGet(({ send }) => send(500)));
    expect(dimensionOf(report, 'step_up_auth').state).toBe('excluded');
  });

  it("is an open server's only when it names that server", async () => {
    const naming = (path) => ({
      routes: { [RESOURCE]: ({ origin, send }) => send(200, { resource: origin + path }) },
    });
    expect((await probeMock(naming('/mcp'))).probes.resourceMetadata.value).not.toBeNull();
    expect((await probeMock(naming('/mc'))).probes.resourceMetadata.value).toBeNull();
  });

  it.for(['file:///issuer', 'not a URL'])('blames the server for the issuer %s', async (issuer) => {
    const { probes } = await probeMock({ oauth: { resourceMetadata: { authorization_servers: [issuer] } } });
    expect(probes.issuerMetadata).toMatchObject({ fault: 'theirs', cause: 'invalid_reply' });
  });
});

it('follows a server to no private address outside the typed origin, unless allowed', async () => {
  const inner = await mockServer({ oauth: true, card: CARD });
  const options = {
    oauth: { resourceMetadata: { authorization_servers: [inner.origin] } },
    routes: { [CATALOG]: catalogOf({ url: `${inner.url}/server-card` }) },
  };
  const guarded = await probeMock(options);
  expect(guarded.probes).toMatchObject({
    issuerMetadata: { cause: 'private_address' },
    cards: { cause: 'private_address' },
  });
  expect(guarded.report.status).toBe('auth_required');
  expect(inner.requests).toEqual([]);
  const allowed = await probeMock(options, { allowPrivate: true });
  expect(allowed.probes).toMatchObject({
    issuerMetadata: { state: 'ok' },
    cards: { value: [{ body: CARD }] },
  });
});
