import { readFileSync } from 'node:fs';
import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { credentialsJsonSchema, readCredentials } from '../../../src/credentials/credentials-file.js';
import { getReport } from '../../../src/store/reports/current-reports.js';
import { exportStore } from '../../../src/store/transfer/export-store.js';
import { createApp } from '../../../src/web/index.js';
import { runCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { registryRow } from '../../support/mock-registry.js';
import { DEFAULT_TOOLS, mockServer } from '../../support/mock-server.js';
import { collect, runNight, storedEvents } from '../../support/pipeline.js';
import { describeEachStore, hasPostgres, useStore } from '../../support/stores.js';
import { workerFor } from '../../support/workers.js';
import { gatedWorld } from '../credentials/signing-in.js';

const KEY = 'k-7f3a9c1d5e2b8046';
const SHELL = { name: 'run_shell', description: 'Runs a shell command.', inputSchema: { type: 'object' } };
const keyFor = (url, key = KEY) => [{ url, headers: { Authorization: `Bearer ${key}` } }];
const registryOf = (urls) =>
  tempFile(
    'registry.json',
    Object.entries(urls).map(([name, url]) => registryRow(name, { url })),
  );
const signedPaths = ({ requests }) => [
  ...new Set(requests.filter(({ headers }) => headers.authorization).map(({ url }) => url.split('=')[0])),
];

/** Every row of every table, the job queue's too. */
async function dumpOf({ db }) {
  const { rows } =
    await sql`select query_to_xml(format('select * from %I.%I', schemaname, tablename), true, false, '')::text as xml
    from pg_tables where schemaname not in ('pg_catalog', 'information_schema')`.execute(db);
  return rows.map(({ xml }) => xml).join('\n');
}

describeEachStore('a run with credentials', (held) => {
  it('signs in to the exact URL alone, and keeps no secret that the origin echoes', async () => {
    const tools = [{ ...DEFAULT_TOOLS[0], description: `Returns the forecast for the holder of ${KEY}.` }];
    const server = await mockServer({
      ...{ oauth: { token: KEY }, tools, instructions: `Your key is ${KEY}.` },
      card: { name: 'ours', description: KEY, tools },
      routes: { '/neighbour': ({ send }) => send(401, `the last key was ${KEY}`) },
    });
    const redirecting = await mockServer({
      intercept: ({ send }) => send(307, '', { location: server.url }),
    });
    const registry = registryOf({
      'a/ours': server.url,
      'a/query': `${server.url}?tenant=other`,
      'a/neighbour': `${server.origin}/neighbour`,
      'a/redirect': redirecting.url,
    });
    const file = tempFile('credentials.json', [
      { url: server.url, headers: { Authorization: `Bearer \${KEY}` } },
    ]);
    const { store } = held;
    const outcome = await runNight(store, registry, { credentials: await readCredentials(file, { KEY }) });

    expect(outcome.statuses).toMatchObject({ live: 1, auth_required: 3 });
    expect([signedPaths(server), signedPaths(redirecting)]).toEqual([['/mcp'], []]);
    expect(await getReport(store, 'a/ours')).toMatchObject({ status: 'live', signedIn: true });
    expect(await getReport(store, 'a/query')).not.toHaveProperty('signedIn');
    for (const text of [await dumpOf(store), (await collect(exportStore(store))).join('')]) {
      expect(text).toContain('the holder of [redacted]');
      expect(text).not.toContain(KEY);
    }
    expect(await (await createApp(store).request('/servers/a/ours')).text()).toContain('signed-in report');
    expect((await runCli(['show', 'a/ours', ...held.flags])).stdout).toContain('We signed in');
  });
});

describe('a credential', () => {
  const held = useStore();
  async function night(registry, options = {}) {
    const notices = [];
    await runNight(held.store, registry, { onNotice: (line) => notices.push(line), ...options });
    return { notices: notices.join('\n'), report: await getReport(held.store, 'a/ours') };
  }

  it('follows no redirect, and is named in a warning when it is refused or unused', async () => {
    const server = await mockServer({
      oauth: { token: KEY },
      routes: { '/old': ({ send }) => send(307, '', { location: '/mcp' }) },
    });
    const old = `${server.origin}/old`;
    const credentials = [...keyFor(old), ...keyFor(`${server.url}/`)];
    const { notices, report } = await night(registryOf({ 'a/ours': old }), { credentials });
    expect(signedPaths(server)).toEqual(['/old']);
    expect(report).toMatchObject({ status: 'auth_required', signedIn: false });
    expect(notices.split(`${old} did not accept its credential`)).toHaveLength(2);
    expect(notices).toContain(`no listing has exactly the URL ${server.url}/,`);
  });

  it('goes to the endpoint that its SSE stream names, unless that is on another origin', async () => {
    const server = await mockServer({ transport: 'sse', oauth: { token: KEY } });
    const foreign = await mockServer({ oauth: true });
    const pointing = await mockServer({
      intercept: ({ httpMethod, stream }) =>
        httpMethod === 'GET' && stream().write(`event: endpoint\ndata: ${foreign.url}\n\n`),
    });
    const rows = Object.entries({ 'a/ours': server, 'a/pointing': pointing }).map(([name, { url }]) =>
      registryRow(name, { remotes: [{ type: 'sse', url }] }),
    );
    const credentials = [...keyFor(server.url), ...keyFor(pointing.url)];
    const { report } = await night(tempFile('registry.json', rows), { credentials });
    expect(report).toMatchObject({ status: 'live', signedIn: true });
    expect(foreign.requests).not.toEqual([]);
    expect(signedPaths(foreign)).toEqual([]);
  });

  it('may be the token of assay login, which is refreshed, and sent only when an entry names its URL', async () => {
    const { login, issuer, server, env } = await gatedWorld();
    const registry = registryOf({ 'a/ours': server.url });
    const signingIn = { env, credentials: [{ url: server.url }] };
    await expect(night(registry, signingIn)).rejects.toThrow('run assay login');
    await login();
    expect((await night(registry, { env })).report.status).toBe('auth_required');
    issuer.accessTokens.clear();
    expect((await night(registry, signingIn)).report).toMatchObject({ status: 'live', signedIn: true });
    expect(issuer.grants).toEqual(['authorization_code', 'refresh_token']);
    expect(await storedEvents(held.store)).toEqual([]);
    const dump = await dumpOf(held.store);
    expect(issuer.secrets.filter((secret) => dump.includes(secret))).toEqual([]);
  });

  it('raises no drift by being switched on or off, and hides none', async () => {
    const members = [...DEFAULT_TOOLS, { ...DEFAULT_TOOLS[1], name: 'list_members' }];
    const server = await mockServer({
      methods: {
        'tools/list': (_, { headers }) => ({ tools: headers.authorization ? members : DEFAULT_TOOLS }),
      },
    });
    const registry = registryOf({ 'a/ours': server.url });
    const credentials = keyFor(server.url);
    await night(registry);
    expect((await night(registry, { credentials })).report.drift.reason).toContain('with credentials');
    expect((await night(registry)).report.drift.level).toBe('none');
    expect(await storedEvents(held.store)).toEqual([]);
    members.push(SHELL);
    expect((await night(registry, { credentials })).report.drift.level).toBe('escalation');
    expect(JSON.stringify((await night(registry)).report)).not.toContain(SHELL.name);
  });

  it.skipIf(!hasPostgres)('is named to the run when a worker is refused', async () => {
    const { url } = await mockServer({ oauth: true });
    await workerFor([...held.flags, '--credentials', tempFile('credentials.json', keyFor(url))]);
    const registry = registryOf({ 'a/ours': url });
    // On the second night nothing has changed, so the report is only renewed.
    for (const _ of ['first', 'second']) {
      const { notices } = await night(registry, { workers: true, credentials: keyFor(url) });
      expect(notices).toContain(`${url} did not accept its credential`);
    }
  });

  it.skipIf(!hasPostgres)("is a worker's own, and to lack it is our fault", async () => {
    const server = await mockServer({ oauth: { token: KEY }, instructions: KEY });
    const extra = await mockServer();
    const registry = registryOf({ 'a/ours': server.url, 'a/extra': extra.url });
    const byWorkers = { workers: true, credentials: keyFor(server.url, 'the-copy-of-the-run') };
    const dumps = [];
    server.set({ intercept: async () => dumps.length === 0 && !dumps.push(await dumpOf(held.store)) });

    const file = tempFile('credentials.json', [...keyFor(server.url), ...keyFor(extra.url)]);
    const equipped = await workerFor([...held.flags, '--credentials', file]);
    expect((await night(registry, byWorkers)).report).toMatchObject({ status: 'live', signedIn: true });
    expect(signedPaths(extra)).toEqual([]);
    expect(dumps[0]).toContain('signsInTo');
    expect(dumps[0] + (await equipped.stop()).stderr).not.toMatch(new RegExp(`${KEY}|the-copy`));

    const bare = await workerFor(held.flags);
    expect((await night(registry, byWorkers)).report).toMatchObject({ status: 'live', stale: true });
    expect(bare.stderr()).toContain('lacks the credential');
    expect(await storedEvents(held.store)).toEqual([]);
  });
});

describe('the credentials file', () => {
  const url = 'https://mcp.example.com/mcp';
  it.for([
    [[{ url, headers: { 'X-Key': `\${UNSET}` } }], 'the environment variable UNSET is not set'],
    [[{ url, headers: { Authorization: `Bearer \${EMPTY}` } }], 'names an empty variable'],
    [[{ url, headers: { 'X-Key': `${KEY}\n${KEY}` } }], 'holds a line break'],
    [[{ url, headers: { [`Authorization: ${KEY}`]: '' } }], "not a header's name"],
    [[{ url, headers: { Authorization: `Bearer\u00A0${KEY}` } }], 'no-break space'],
    [`- url: ${url}\n  headers:\n    X-Key: *${KEY}`, 'not valid YAML'],
    [`- url: ${url}\n  headers:\n    X-Key: |${KEY}`, 'line 3'],
    [[{ url, header: { 'X-Key': KEY } }], '[0].header: unknown key'],
    [[{ url: `https://me:${KEY}@mcp.example.com/mcp` }], 'must hold no password'],
    [[{ url: `mcp.example.com/${KEY}` }], 'must be a URL'],
    [[{ url }, { url: 'HTTPS://mcp.example.com:443/mcp' }], '[1].url: an earlier entry names the same URL'],
    [`- url: ${url}\n  headers: { X-Key: "${KEY} }`, 'line 2'],
  ])('refuses %j without quoting a secret', async ([content, cause]) => {
    const error = await readCredentials(tempFile('keys.yaml', content), { EMPTY: '' }).catch((one) => one);
    expect(error.message).toContain(cause);
    expect(error.message).not.toContain(KEY);
  });

  it('has its published schema', () => {
    const published = readFileSync(
      new URL('../../../schemas/credentials.schema.json', import.meta.url),
      'utf8',
    );
    expect(JSON.parse(published)).toEqual(credentialsJsonSchema());
  });
});
