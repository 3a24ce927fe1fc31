import { existsSync, mkdirSync, readFileSync, readlinkSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { pypiRequest } from '../../src/packages/pypi/request.js';
import { spawnCli } from '../support/cli.js';
import { tempDir, tempFile } from '../support/files.js';
import { hasUv } from '../support/installers.js';
import { failureOf, installer, notInstallable } from '../support/installing.js';
import { listenOnLoopback } from '../support/mock-server.js';
import { startPypiIndex } from '../support/pypi-index.js';
import { hasSandbox } from '../support/sandbox.js';
import { until } from '../support/time.js';

const signed = JSON.parse(readFileSync(new URL('../fixtures/sigstore-wheel.json', import.meta.url), 'utf8'));
const { PATH } = process.env;
const release = (name, more = {}) => ({ name, version: '1.0.0', ...more });
const containing = (text) => expect.stringContaining(text);

async function ownIndex(releases, options) {
  const index = await startPypiIndex(releases, options);
  onTestFinished(index.close);
  return index;
}

describe('what uv is asked for', () => {
  const ask = (listed, settings = {}) => pypiRequest(listed, { askedBy: 'census', ...settings });

  it.each(['--index-url=x', 'a @ http://127.0.0.1/a.whl', './a', 'a.whl', 'a\n-e .', 'a>=1', 'a[-r]', ''])(
    'refuses the identifier %j',
    (identifier) => expect(() => ask({ identifier })).toThrow('is not the name of a PyPI project'),
  );

  it.each(['1.*', '1; x', '1\n-e .', '>=1'])('refuses the version %j', (version) => {
    expect(() => ask({ identifier: 'a', version })).toThrow('is not the version');
  });

  it('keeps extras, and lets a listing choose only an allowed index', () => {
    expect(ask({ identifier: 'a[mcp]', version: 'v1.0' }).requirement).toBe('a[mcp]==1.0');
    const pypiIndex = 'https://me:secret@mirror.example/simple/';
    const indexFor = (registryBaseUrl, more) =>
      ask({ identifier: 'a', registryBaseUrl }, { pypiIndex, ...more }).index;
    expect(indexFor('https://pypi.org')).toBe('https://mirror.example/simple');
    expect(() => indexFor('https://other.example')).toThrow('not among the allowed registries');
    expect(indexFor('https://other.example', { allowedRegistries: ['other.example'] })).toBe(
      'https://other.example/simple',
    );
  });

  it('says how to install uv when it is missing', async () => {
    expect(await failureOf(installer('pypi').resolve({ identifier: 'a' }))).toMatchObject({
      outcome: 'no_sandbox',
      message: containing('needs uv, which this machine lacks: run `pipx install uv`'),
    });
  });
});

it.skipIf(!hasUv || !hasSandbox)('leaves no uv running when the check is killed', async () => {
  const sockets = [];
  const silent = await listenOnLoopback('127.0.0.1', 0, ({ request }) => void sockets.push(request.socket));
  onTestFinished(silent.close);
  const flags = ['--pypi-index', `${silent.origin}/simple`, '--cache-dir', tempDir()];
  const { child } = spawnCli(['check', 'pypi:slow@1.0.0', ...flags], { env: { UV_HTTP_TIMEOUT: '120' } });
  onTestFinished(() => void child.kill('SIGKILL'));
  await until(() => sockets.length > 0);
  child.kill('SIGKILL');
  await until(() => sockets[0].destroyed);
  expect(sockets).toHaveLength(1);
});

describe.skipIf(!hasUv)('PyPI packages', async () => {
  const elsewhere = await startPypiIndex([release('helper')]);
  const index = await startPypiIndex([
    release('Shop_Server', {
      summary: 'Sells things.',
      readme: '# Shop\n<!-- mcp-name: com.example/shop-->',
      requires: ['helper>=1', 'absent; extra == "dev"'],
      files: { 'shop.py': 'def main(): pass' },
      scripts: { 'shop-server': 'shop:main', admin: 'shop:main' },
    }),
    release('Shop_Server', { version: '2.0.0' }),
    release('helper', { scripts: { helper: 'helper:main' } }),
    release('pulled', { yanked: 'It leaks.' }),
    release('source', { sourceOnly: true }),
    release('needs-source', { requires: ['source'] }),
    release('future', { requiresPython: '>=3.99' }),
    release('windows', { tags: ['py3-none-win_amd64'] }),
    release('conflict', { requires: ['helper>=2'] }),
    release('by-url', { requires: [`helper @ ${elsewhere.origin}/files/helper-1.0.0-py3-none-any.whl`] }),
    release('local', { version: '1.0.0+other' }),
    release('tampered', { wrongHash: true }),
    release('large', { files: { 'zeros.txt': '0'.repeat(2 ** 21) } }),
  ]);
  afterAll(() => Promise.all([index.close(), elsewhere.close()]));
  const pypi = (given = {}) => installer('pypi', { pypiIndex: index.url, env: { PATH }, ...given });
  const wheelRequests = (name) =>
    index.requests.filter(({ path }) => new RegExp(`/${name}-.*whl$`).test(path));

  it('pins the listed version without downloading, then installs it once', async () => {
    const { resolve, install } = pypi();
    const resolved = await resolve({ identifier: 'shop-server' });
    expect(resolved.tree).toEqual([release('helper'), release('shop-server')]);
    expect(resolved.facts).toMatchObject({
      integrity: `sha256:${index.files[0].sha256}`,
      description: 'Sells things.',
      directDependencies: ['helper'],
      claimedListings: ['com.example/shop'],
      deprecation: { state: 'current' },
    });
    expect(wheelRequests('shop_server')).toEqual([]);

    await resolved.install(tempDir());
    const { bins, defaultBin, facts, folder } = await install({ identifier: 'shop-server' });
    expect(wheelRequests('shop_server')).toHaveLength(1);
    expect(bins.map(({ name }) => name)).toEqual(['admin', 'shop-server']);
    expect(defaultBin).toMatchObject({ command: '/app/bin/python', args: ['/app/bin/shop-server'] });
    expect(facts).toEqual({
      ...resolved.facts,
      provenance: { state: 'unknown', detail: containing('offers no') },
    });
    expect(statSync(folder).mode & 0o777).toBe(0o755);
  });

  it('takes the newest when no version is given, and reports a yanked one', async () => {
    const { resolve } = pypi();
    expect(await resolve({ identifier: 'Shop.Server', version: 'latest' })).toMatchObject({
      version: '2.0.0',
      versionNote: containing('2.0.0'),
      facts: { claimedListings: [] },
    });
    const { facts } = await resolve({ identifier: 'pulled' });
    expect(facts.deprecation).toEqual({ state: 'deprecated', message: 'Yanked: It leaks.' });
  });

  const unsupported = (words) => ({ outcome: 'unsupported', fault: undefined, message: containing(words) });
  it.each([
    ['absent', notInstallable(containing('absent was not found'), 'theirs')],
    ['conflict', notInstallable(containing('helper>=2'), 'theirs')],
    ['needs-source', unsupported('built from source')],
    ['future', unsupported('Python>=3.99')],
    ['windows', unsupported('win_amd64')],
    ['local', notInstallable(containing('does not give exactly'))],
    ['by-url', notInstallable(containing('URL dependency'))],
  ])('explains why %s is not installed', async (identifier, failure) => {
    expect(await failureOf(pypi().install({ identifier }))).toEqual(failure);
    expect(elsewhere.requests).toEqual([]);
  });

  it.each(['census', 'user'])('verifies hashes and limits for a %s', async (askedBy) => {
    const { install } = pypi({ askedBy, env: { PATH, HOME: tempDir() } });
    const before = wheelRequests('tampered').length;
    expect(await failureOf(install({ identifier: 'tampered' }))).toEqual(
      notInstallable(expect.stringMatching(/hash/i), 'ours'),
    );
    expect(wheelRequests('tampered')).toHaveLength(before + 1);
    expect(await failureOf(install({ identifier: 'large' }, { limits: { bytes: 2 ** 20 } }))).toEqual(
      notInstallable(containing('unpacked size is over the limit')),
    );
  });

  it("lets no wheel take the place of the environment's Python", async () => {
    const files = {
      'sly-1.0.0.data/data/pyvenv.cfg': 'home = /app',
      'sly-1.0.0.data/data/bin/python3/a': '',
    };
    const own = await ownIndex([release('sly', { files })]);
    const { folder } = await pypi({ pypiIndex: own.url }).install({ identifier: 'sly' });
    expect(readlinkSync(join(folder, 'bin/python3'))).toMatch(/^\/usr\//);
    expect(readFileSync(join(folder, 'pyvenv.cfg'), 'utf8')).toContain('home = /usr/');
  });

  it('stops uv when the time is up', async () => {
    const silent = await listenOnLoopback('127.0.0.1', 0, () => {});
    onTestFinished(silent.close);
    const resolving = pypi({ pypiIndex: silent.origin }).resolve(
      { identifier: 'a' },
      { limits: { timeoutMs: 100 } },
    );
    expect(await failureOf(resolving)).toEqual(notInstallable(containing('longer than the limit')));
  });

  it("uses a user's own settings and login, but none in a census, and runs no code", async () => {
    const home = tempDir();
    const marker = join(home, 'ran');
    const files = { 'early.pth': `import os; open(${JSON.stringify(marker)}, "w")\n` };
    const own = await ownIndex([release('private', { files })], { login: 'me:secret' });
    const withLogin = own.url.replace('//', '//me:secret@');
    mkdirSync(join(home, '.config/uv'), { recursive: true });
    writeFileSync(join(home, '.netrc'), 'machine 127.0.0.1 login me password secret');
    writeFileSync(join(home, '.config/uv/uv.toml'), `compile-bytecode = true\nindex-url = "${own.url}"`);
    const env = { PATH, HOME: home };

    const census = pypi({ pypiIndex: withLogin, env: { ...env, UV_INDEX: withLogin } });
    const failure = await failureOf(census.install({ identifier: 'private' }));
    expect(failure).toEqual(notInstallable(containing('401'), 'ours'));
    expect(failure.message).not.toContain(own.port);
    expect(own.requests.filter(({ headers }) => headers.authorization)).toEqual([]);

    const { facts, defaultBin } = await pypi({ askedBy: 'user', pypiIndex: undefined, env }).install({
      identifier: 'private',
    });
    expect([facts.claimedListings, defaultBin, existsSync(marker)]).toEqual([[], null, false]);
  });

  const { envelope } = signed.attestation;
  const altered = { ...envelope, statement: btoa(atob(envelope.statement).replace('null', '{}')) };
  it.each([
    ['a good attestation', {}, { state: 'verified', repository: 'https://git.example.com/example/signed' }],
    ['that of another wheel', { wheel: undefined, files: { 'a.py': '' } }, { state: 'invalid' }],
    ['an altered one', { attestation: { ...signed.attestation, envelope: altered } }, { state: 'invalid' }],
    ['one in an unknown form', { attestation: { version: 2 } }, { state: 'unknown' }],
  ])('judges the provenance of %s', async (_, { attestation = signed.attestation, ...changes }, expected) => {
    const provenance = { version: 1, attestation_bundles: [{ attestations: [attestation] }] };
    const own = await ownIndex([
      release('signed', { wheel: Buffer.from(signed.wheel, 'base64'), provenance, ...changes }),
    ]);
    const trust = await listenOnLoopback('127.0.0.1', 0, ({ path, response }) => {
      const text = signed.trust[path.slice(1)];
      response.writeHead(text ? 200 : 404).end(text);
    });
    onTestFinished(trust.close);
    const sigstoreMirror = { url: trust.origin, rootFile: tempFile('root.json', signed.trust['root.json']) };
    const { facts } = await pypi({ pypiIndex: own.url, sigstoreMirror }).install({ identifier: 'signed' });
    expect(facts.provenance).toMatchObject(expected);
  });
});
