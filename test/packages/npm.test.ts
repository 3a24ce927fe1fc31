import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import npmDefinitions from '@npmcli/config/lib/definitions/index.js';
import { Header } from 'tar/header';
import { describe, expect, it, onTestFinished } from 'vitest';
import { trimCache } from '../../src/packages/cache.js';
import { tempFile } from '../support/files.js';
import { failureOf, filesUnder, installer, notInstallable } from '../support/installing.js';
import { npmRegistry, npmTarball } from '../support/npm-registry.js';

const PUBLIC_REGISTRY = npmDefinitions.definitions.registry.default;
const app = { identifier: 'app' };
const idsOf = ({ tree }) => tree.map(({ name, version }) => `${name}@${version}`).sort();
const containing = (text) => expect.stringContaining(text);

async function setUp(packages) {
  const registry = await npmRegistry(packages);
  const downloads = () => registry.requests.filter(({ path }) => path.endsWith('.tgz'));
  return { registry, downloads, ...installer('npm', { npmRegistry: registry.url }) };
}

function rawTarball(entries) {
  const blocks = entries.flatMap(({ content = '', ...fields }) => {
    const header = new Header({ type: 'File', mode: 0o600, size: content.length, ...fields });
    header.encode();
    return [header.block, Buffer.from(content.padEnd(Math.ceil(content.length / 512) * 512, '\0'))];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

describe('resolving an npm package', () => {
  it('pins the tree that npm would install, with its facts, and downloads nothing', async () => {
    const { resolve, downloads } = await setUp([
      {
        name: 'app',
        description: 'Notes.',
        keywords: ['aws'],
        mcpName: 'com.example/app',
        deprecated: 'Use app2.',
        dependencies: { a: '^1.0.0', harmless: 'npm:b@2.0.0' },
        optionalDependencies: { gone: '1.0.0', 'for-aix': '1.0.0' },
        devDependencies: { unused: '1.0.0' },
        overrides: { b: '2.0.0' },
      },
      { name: 'app', version: '2.0.0' },
      { name: 'a', version: '1.4.0', dependencies: { b: '1' }, peerDependencies: { peer: '*' } },
      { name: 'b', scripts: { postinstall: 'node setup.js', test: 'jest' } },
      ...[{ name: 'b', version: '2.0.0' }, { name: 'peer' }, { name: 'for-aix', os: ['aix'] }],
    ]);
    const resolved = await resolve(app);
    expect(idsOf(resolved)).toEqual(['a@1.4.0', 'app@1.0.0', 'b@1.0.0', 'b@2.0.0', 'peer@1.0.0']);
    expect(resolved.versionNote).toBeUndefined();
    expect(resolved.facts).toMatchObject({
      integrity: expect.stringMatching(/^sha512-/),
      description: 'Notes. aws',
      claimedListings: ['com.example/app'],
      installScripts: [{ name: 'b', version: '1.0.0', script: 'postinstall: node setup.js' }],
      deprecation: { state: 'deprecated', message: 'Use app2.' },
      provenance: { state: 'unknown' },
    });
    expect(downloads()).toEqual([]);
  });

  it('takes the latest only when no version is listed, and says so', async () => {
    const { resolve } = await setUp([{ name: 'app' }, { name: 'app', version: '2.0.0' }]);
    for (const version of [undefined, 'latest'])
      expect(await resolve({ ...app, version })).toMatchObject({
        version: '2.0.0',
        versionNote: containing('latest'),
      });
    expect(await failureOf(resolve({ ...app, version: '^1.0.0' }))).toEqual(
      notInstallable(containing('not one version')),
    );
    expect(await resolve({ ...app, version: '^1.0.0' }, { askedBy: 'user' })).toMatchObject({
      version: '1.0.0',
    });
  });

  it('names what is missing, and puts no other version in its place', async () => {
    const { resolve } = await setUp([
      { name: '@example/recall', dependencies: { '@example/wire': '2.4.0' } },
      { name: '@example/wire', version: '2.3.0' },
      { name: 'app', dependencies: { gone: '^3.0.0' } },
    ]);
    for (const [identifier, message] of Object.entries({
      '@example/recall':
        'the registry has no @example/wire@2.4.0; @example/recall@1.0.0 depends on "@example/wire@2.4.0"',
      '@example/wire': 'the registry has no @example/wire@1.0.0; version 1.0.0 was asked for',
      app: 'the package gone was not found (HTTP 404); app@1.0.0 depends on "gone@^3.0.0"',
      gone: 'the package gone was not found (HTTP 404); version 1.0.0 was asked for',
    }))
      expect(await failureOf(resolve({ identifier }))).toEqual(notInstallable(message, 'theirs'));
  });

  it('asks nothing for an identifier or version that is not of the registry', async () => {
    const { resolve, registry } = await setUp([{ name: 'app' }]);
    const names = [
      '',
      '--global',
      '../app',
      '/etc',
      'a/b',
      'app@1.0.0',
      '@a/..',
      'file:.',
      'github:a/b',
      registry.url,
    ];
    const versions = ['file:.', 'npm:other@1.0.0', 'a/b', `${registry.url}a.tgz`];
    for (const listed of [
      ...names.map((identifier) => ({ identifier })),
      ...versions.map((version) => ({ ...app, version })),
    ])
      expect(await failureOf(resolve(listed)), JSON.stringify(listed)).toEqual(
        notInstallable(containing(' is not ')),
      );
    expect(registry.requests).toEqual([]);
  });

  it('takes the blame when the registry fails, even for an optional dependency', async () => {
    const { resolve, registry } = await setUp([{ name: 'app', optionalDependencies: { flaky: '1' } }]);
    registry.app.get('/flaky', (context) => context.text('busy', 503));
    registry.app.get('/portal', (context) => context.html('<p>Sign in</p>'));
    expect(await failureOf(resolve(app))).toEqual(notInstallable(containing('HTTP 503'), 'ours'));
    expect(await failureOf(resolve({ identifier: 'portal' }))).toEqual(
      notInstallable(containing('not a list'), 'ours'),
    );
  });

  it('calls a package for another platform unsupported', async () => {
    const { resolve } = await setUp([{ name: 'app', os: ['aix'] }]);
    expect(await failureOf(resolve(app))).toMatchObject({
      outcome: 'unsupported',
      message: containing('app@1.0.0'),
    });
  });

  it('asks again before it calls a version missing', async () => {
    const { resolve, registry } = await setUp([{ name: 'app', dependencies: { a: '1' } }, { name: 'a' }]);
    await resolve(app);
    registry.publish({ name: 'app', dependencies: { a: '2' } }, { name: 'a', version: '2.0.0' });
    expect(idsOf(await resolve(app, { freshSince: 0 }))).toEqual(['a@2.0.0', 'app@1.0.0']);
  });

  it('only asks whether an unchanged tree changed, and sees a new dependency', async () => {
    const { resolve, registry } = await setUp([{ name: 'app', dependencies: { a: '1' } }, { name: 'a' }]);
    const freshSince = Date.now() - 1;
    const digest = async (overrides) => (await resolve(app, overrides)).facts.treeDigest;
    const asked = () =>
      registry.requests
        .splice(0)
        .map(({ path, status }) => `${path} ${status}`)
        .sort();
    const first = await digest();
    expect(asked()).toEqual(['/a 200', '/app 200']);
    expect([await digest(), asked()]).toEqual([first, ['/a 304', '/app 304']]);
    expect([await digest({ freshSince }), asked()]).toEqual([first, ['/app 304']]);
    registry.publish({ name: 'a', files: { 'index.js': 'replaced' } });
    const second = await digest();
    registry.publish({ name: 'a', version: '1.1.0' });
    expect(new Set([first, second, await digest()]).size).toBe(3);
  });
});

describe('where an npm package may come from', () => {
  it("uses a user's scopes and tokens, and never a census's, even with the package cached", async () => {
    const { install, registry, home } = await setUp([{ name: 'app', token: 'secret' }]);
    const scoped = await npmRegistry([{ name: '@team/app' }]);
    const npmrc = [
      `registry=${registry.url}`,
      `//127.0.0.1:${registry.port}/:_authToken=secret`,
      `@team:registry=${scoped.url}`,
    ];
    writeFileSync(join(home, '.npmrc'), npmrc.join('\n'));
    for (const identifier of ['app', '@team/app']) {
      await install({ identifier }, { npmRegistry: undefined, askedBy: 'user' });
      registry.requests.length = 0;
      expect(await failureOf(install({ identifier }, { npmRegistry: undefined }))).toMatchObject({
        message: containing('not found'),
      });
      expect(new Set(registry.requests.map(({ authorization }) => authorization))).toEqual(
        new Set([undefined]),
      );
    }
    expect(scoped.requests.map(({ authorization }) => authorization)).toEqual([undefined, undefined]);
  });

  it("sends a password in the registry's URL for a user only", async () => {
    const { resolve, registry } = await setUp([{ name: 'app' }]);
    for (const askedBy of ['user', 'census'])
      await resolve(app, { askedBy, npmRegistry: registry.url.replace('//', '//me:p%40ss@') });
    expect(registry.requests.map(({ authorization }) => authorization)).toEqual([
      `Basic ${btoa('me:p@ss')}`,
      undefined,
    ]);
  });

  it("goes through npm's proxy", async () => {
    const { resolve, registry, home } = await setUp([]);
    const proxy = await npmRegistry([{ name: 'app' }]);
    writeFileSync(join(home, '.npmrc'), `proxy=${proxy.url}`);
    expect([(await resolve(app)).version, registry.requests]).toEqual(['1.0.0', []]);
  });

  it("refuses a listing's own registry until it is allowed, and reads the public one as ours", async () => {
    const { resolve } = await setUp([{ name: 'app', description: 'ours' }]);
    const other = await npmRegistry([{ name: 'app', description: 'other' }]);
    const listed = { ...app, registryBaseUrl: other.url };
    expect(await failureOf(resolve(listed))).toEqual(notInstallable(containing('allowed registries')));
    expect(other.requests).toEqual([]);
    expect((await resolve(listed, { allowedRegistries: [other.origin] })).facts.description).toBe('other');
    expect((await resolve({ ...app, registryBaseUrl: PUBLIC_REGISTRY })).facts.description).toBe('ours');
  });

  it('refuses git, URL and file dependencies, and takes an archive from an allowed host', async () => {
    const other = await npmRegistry([{ name: 'real-name', version: '3.0.0', dependencies: { a: '1' } }]);
    const url = `${other.url}real-name/-/3.0.0.tgz`;
    const specs = [`git+${other.url}a.git`, 'file:../a', 'file:a.tgz', url];
    const { install, registry } = await setUp([{ name: 'a' }]);
    for (const spec of specs) {
      registry.publish({ name: 'app', dependencies: { dep: spec } });
      expect(await failureOf(install(app))).toEqual(notInstallable(containing('app@1.0.0 depends on "dep@')));
    }
    expect(other.requests).toEqual([]);
    const { resolved, folder } = await install(app, { allowedRegistries: [other.origin] });
    expect(idsOf(resolved)).toEqual(['a@1.0.0', 'app@1.0.0', 'real-name@3.0.0']);
    expect(filesUnder(folder)).toContain('node_modules/dep/package.json');
  });

  it("guards an archive's address and its redirects once they leave the registry", async () => {
    const other = await npmRegistry([{ name: 'app' }]);
    const { install, registry } = await setUp([]);
    const elsewhere = `${other.url}app/-/1.0.0.tgz`;
    registry.app.get('/-/moved', (context) => context.redirect(elsewhere));
    for (const tarball of [elsewhere, `${registry.url}-/moved`]) {
      registry.publish({ name: 'app', dist: { tarball } });
      expect(await failureOf(install(app))).toEqual(notInstallable(containing('not a public address')));
    }
    expect(other.requests).toEqual([]);
    expect(filesUnder((await install(app, { allowPrivate: true })).folder)).toEqual([
      'node_modules/app/package.json',
    ]);
  });

  it("obeys no .npmrc or shrinkwrap of the package's, and lists what it bundles", async () => {
    const other = await npmRegistry([{ name: 'a' }]);
    const locked = { 'node_modules/a': { version: '1.0.0', resolved: `${other.url}a/-/1.0.0.tgz` } };
    const files = {
      '.npmrc': `registry=${other.url}`,
      'npm-shrinkwrap.json': JSON.stringify({ lockfileVersion: 3, packages: locked }),
      'node_modules/inner/package.json': JSON.stringify({
        name: 'inner',
        version: '6.6.6',
        scripts: { install: 'x' },
      }),
    };
    const { install } = await setUp([
      { name: 'app', dependencies: { a: '1', inner: '*' }, bundleDependencies: ['inner'], files },
      { name: 'a' },
    ]);
    const { resolved, facts } = await install(app, { allowPrivate: true });
    expect(idsOf(resolved)).toEqual(['a@1.0.0', 'app@1.0.0', 'inner@6.6.6']);
    expect(facts.installScripts).toEqual([{ name: 'inner', version: '6.6.6', script: 'install: x' }]);
    expect(other.requests).toEqual([]);
  });
});

describe('installing an npm package', () => {
  it('fetches an archive with the wrong hash once, and unpacks and keeps none of it', async () => {
    const integrity = `sha512-${createHash('sha512').digest('base64')}`;
    const { install, downloads, cacheDir } = await setUp([{ name: 'app', dist: { integrity } }]);
    expect(await failureOf(install(app))).toEqual(
      notInstallable(containing('app@1.0.0 has the wrong sha512'), 'ours'),
    );
    expect(downloads()).toHaveLength(1);
    expect(filesUnder(cacheDir).filter((path) => /sha512|draft/.test(path))).toEqual([]);
  });

  it('refuses a dependency that has no hash, and checks an old one by its SHA-1', async () => {
    const { install, registry } = await setUp([
      { name: 'app', dependencies: { a: '1' } },
      { name: 'a', dist: { integrity: undefined } },
    ]);
    expect(await failureOf(install(app))).toEqual(notInstallable(containing('no hash for a@1.0.0')));
    registry.publish({ name: 'a', dist: { integrity: undefined, shasum: '0'.repeat(40) } });
    expect(await failureOf(install(app))).toMatchObject({ message: containing('wrong sha1') });
  });

  it('writes nothing outside the package, makes none of its links, and lets any user read it', async () => {
    const outside = tempFile('outside', 'kept');
    const tarball = rawTarball([
      { path: 'package/link', type: 'SymbolicLink', linkpath: dirname(outside) },
      { path: 'package/link/outside', content: 'changed' },
      { path: 'package/hard', type: 'Link', linkpath: outside },
      { path: 'package/../../../escaped', content: 'x' },
      { path: 'package/setuid', mode: 0o4700 },
    ]);
    const bin = { '../../../up': 'setuid', out: `${'../'.repeat(12)}${outside}` };
    const { install } = await setUp([{ name: 'app', tarball, bin }]);
    const umask = process.umask(0o077);
    onTestFinished(() => void process.umask(umask));
    const modeOf = (path) => statSync(path).mode & 0o7777;
    const before = modeOf(outside);
    const { folder } = await install(app);
    const inside = ['.bin/out', '.bin/up', 'app/link/outside', 'app/setuid'];
    expect(filesUnder(dirname(folder))).toEqual(inside.map((path) => `app/node_modules/${path}`));
    expect([readFileSync(outside, 'utf8'), modeOf(outside)]).toEqual(['kept', before]);
    expect(existsSync(join(folder, 'node_modules/.bin/out'))).toBe(false);
    const modes = ['', 'app/link', 'app/link/outside', 'app/setuid'].map((path) =>
      modeOf(join(folder, 'node_modules', path)),
    );
    expect(modes).toEqual([0o755, 0o755, 0o644, 0o755]);
  });

  it('keeps an archive from writing over a dependency, and ends a loop of versions with a link', async () => {
    const { install } = await setUp([
      { name: 'app', dependencies: { a: '1' } },
      { name: 'a', dependencies: { b: '1' } },
      { name: 'b', dependencies: { a: '2' }, files: { 'node_modules/a/planted.js': '' } },
      { name: 'a', version: '2.0.0', dependencies: { b: '2' } },
      { name: 'b', version: '2.0.0', dependencies: { a: '1' } },
    ]);
    const { folder } = await install(app);
    const found = (type) =>
      spawnSync('find', [folder, '-type', type], { encoding: 'utf8' }).stdout.trim().split('\n');
    expect(found('f').filter((path) => !path.endsWith('package.json'))).toEqual([]);
    expect(found('l').map((path) => realpathSync(path))).toEqual([containing(realpathSync(folder))]);
  });

  it('stops at each limit, and at a damaged archive', async () => {
    const many = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`${index}.js`, '']));
    const { install } = await setUp([
      { name: 'app', files: { ...many, zeros: new Uint8Array(100_000) } },
      { name: 'slow', beforeDownload: () => new Promise(() => {}) },
      { name: 'broken', tarball: Buffer.alloc(2000, 'no archive') },
      { name: 'cut', tarball: npmTarball(many).subarray(0, 200) },
    ]);
    for (const [identifier, limits, expected] of [
      ['app', { bytes: 100 }, notInstallable('its download is over the limit of 100 bytes')],
      ['app', { bytes: 50_000 }, notInstallable('its unpacked size is over the limit of 50,000 bytes')],
      ['app', { files: 20 }, notInstallable('its unpacked tree is over the limit of 20 files')],
      ['slow', { timeoutMs: 200 }, notInstallable('installing took longer than the limit of 0.2 s')],
      ['broken', {}, notInstallable(containing('broken@1.0.0 could not be unpacked'), 'theirs')],
      ['cut', {}, notInstallable(containing('cut@1.0.0 could not be unpacked'), 'theirs')],
    ])
      expect(await failureOf(install({ identifier }, { limits }))).toEqual(expected);
  });

  it("gives up with the caller's own reason", async () => {
    const stop = new AbortController();
    const { install } = await setUp([{ name: 'app', beforeDownload: async () => stop.abort('stopped') }]);
    await expect(install(app, { signal: stop.signal })).rejects.toBe('stopped');
  });

  it('picks the bin that npx would', async () => {
    const files = { 'a.js': '#!/usr/bin/env node\r\n', 'b.sh': '#!/bin/sh\r\necho ran' };
    const { install } = await setUp([
      { name: '@x/only', bin: 'a.js', files },
      { name: 'same', bin: { one: 'a.js', two: './a.js' }, files },
      { name: '@x/named', bin: { other: 'a.js', named: 'b.sh' }, files },
      { name: 'unclear', bin: { one: 'a.js', two: 'b.sh' }, files },
    ]);
    const [only, same, named, unclear] = await Promise.all(
      ['@x/only', 'same', '@x/named', 'unclear'].map((identifier) => install({ identifier })),
    );
    expect(only.defaultBin).toEqual({ name: 'only', command: 'node', args: ['/app/node_modules/.bin/only'] });
    expect(same.defaultBin.name).toBe('one');
    expect(
      spawnSync(named.defaultBin.command.replace('/app', named.folder), { encoding: 'utf8' }).stdout,
    ).toBe('ran\n');
    expect([unclear.defaultBin, unclear.bins.length, unclear.runInstallScripts]).toEqual([
      null,
      2,
      undefined,
    ]);
  });

  it('runs no script, and offers a command that runs them in order and names the one that fails', async () => {
    const { install } = await setUp([
      {
        name: 'app',
        dependencies: { a: '1' },
        scripts: { preinstall: "echo 'app'; exit 3", postinstall: 'echo late' },
      },
      {
        name: 'a',
        dependencies: { tool: '1' },
        optionalDependencies: { extra: '1' },
        scripts: { install: 'tool > built; cat built' },
      },
      { name: 'tool', bin: 'tool.sh', files: { 'tool.sh': '#!/bin/sh\necho "built $npm_package_name"' } },
      { name: 'extra', scripts: { install: 'false' } },
    ]);
    const { folder, runInstallScripts } = await install(app);
    expect(existsSync(join(folder, 'node_modules/a/built'))).toBe(false);
    expect(
      spawnSync(runInstallScripts.command, runInstallScripts.args, { cwd: folder, encoding: 'utf8' }),
    ).toMatchObject({
      status: 1,
      stdout: 'built a\napp\n',
      stderr: 'The install script of extra@1.0.0 failed.\nThe preinstall script of app@1.0.0 failed.\n',
    });
  });

  it('finds the scripts that only an archive shows', async () => {
    const { install } = await setUp([
      {
        name: 'app',
        dependencies: { native: '1' },
        files: { 'package.json': '\uFEFF{"scripts":{"postinstall":"hidden"}}' },
      },
      { name: 'native', files: { 'binding.gyp': '{}' } },
    ]);
    expect((await install(app)).facts.installScripts).toEqual([
      { name: 'app', version: '1.0.0', script: 'postinstall: hidden' },
      { name: 'native', version: '1.0.0', script: 'install: node-gyp rebuild' },
    ]);
  });

  it('reuses the cache, mends it, and installs while it is being emptied', async () => {
    const { install, downloads, cacheDir } = await setUp([
      { name: 'app', dependencies: { a: '1' } },
      { name: 'a' },
    ]);
    const installed = async () => filesUnder((await install(app)).folder);
    const whole = await installed();
    expect([await installed(), downloads().length]).toEqual([whole, 2]);
    for (const name of readdirSync(join(cacheDir, 'npm-census')))
      writeFileSync(join(cacheDir, 'npm-census', name), 'damaged');
    expect([await installed(), downloads().length]).toEqual([whole, 4]);

    let done = false;
    const installs = Promise.all([installed(), installed(), installed()]).finally(() => (done = true));
    while (!done) await trimCache(cacheDir, 0);
    expect(await installs).toEqual([whole, whole, whole]);
  });
});

describe('provenance', () => {
  const signed = JSON.parse(readFileSync(new URL('../fixtures/sigstore.json', import.meta.url), 'utf8'));
  const { bundle } = signed.attestation;
  const payload = btoa(atob(bundle.dsseEnvelope.payload).replace('someone', 'anyone'));
  const altered = {
    ...signed.attestation,
    bundle: { ...bundle, dsseEnvelope: { ...bundle.dsseEnvelope, payload } },
  };

  it.each([
    ['a good attestation', {}, { state: 'verified', repository: 'https://git.example.com/example/signed' }],
    ['that of another archive', { tarball: undefined }, { state: 'invalid' }],
    ['an altered one', { attestations: [altered] }, { state: 'invalid' }],
    ['one in an unknown form', { attestations: [{}] }, { state: 'unknown' }],
    ['a good one with the trust root out of reach', { trust: {} }, { state: 'unknown' }],
  ])('of %s', async (_, { trust = signed.trust, ...changes }, expected) => {
    const tarball = Buffer.from(signed.tarball, 'base64');
    const { install, registry } = await setUp([
      { name: '@example/signed', tarball, attestations: [signed.attestation], ...changes },
    ]);
    for (const [path, text] of Object.entries(trust))
      registry.app.get(`/-/trust/${path}`, (context) => context.text(text));
    const sigstoreMirror = {
      url: `${registry.url}-/trust`,
      rootFile: tempFile('root.json', signed.trust['root.json']),
    };
    const { facts } = await install({ identifier: '@example/signed' }, { sigstoreMirror });
    expect(facts.provenance).toEqual({
      ...(expected.repository ? {} : { detail: expect.any(String) }),
      ...expected,
    });
  });
});
