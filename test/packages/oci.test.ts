import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { imageReference } from '../../src/packages/oci/reference.js';
import { withArguments } from '../../src/packages/types.js';
import { tempDir, tempFile } from '../support/files.js';
import { hasImageTools } from '../support/installers.js';
import { failureOf, filesUnder, installer, notInstallable } from '../support/installing.js';
import { startOciRegistry } from '../support/oci-registry.js';

const DIGEST = `sha256:${'a'.repeat(64)}`;
const containing = (text) => expect.stringContaining(text);

async function setUp(image = {}, options = {}, settings = {}) {
  const registry = await startOciRegistry([{ name: 'acme/shop', tag: '1.0.0', ...image }], options);
  onTestFinished(registry.close);
  const env = { PATH: process.env.PATH, HOME: tempDir(), ...settings.env };
  const oci = installer('oci', { allowedRegistries: [registry.host], ...settings, env });
  const listed = { identifier: `${registry.host}/acme/shop` };
  const layerRequests = () => {
    const isLayer = ({ path }) => registry.stored.get(path.split('/').at(-1))?.mediaType.includes('gzip');
    return registry.requests.filter(isLayer);
  };
  return { registry, listed, layerRequests, ...oci };
}

describe('the name of an image', () => {
  const read = (listed, settings = {}) => imageReference(listed, { askedBy: 'census', ...settings });

  it.each([
    [
      { identifier: 'shop', version: '1.2' },
      { name: 'docker.io/library/shop', tag: '1.2' },
    ],
    [
      { identifier: 'index.docker.io/a/b:2', version: '1' },
      { name: 'docker.io/a/b', tag: '2' },
    ],
    [
      { identifier: 'a/b', registryBaseUrl: 'https://ghcr.io' },
      { origin: 'https://ghcr.io', tag: undefined },
    ],
    [{ identifier: `quay.io/a/b:1@${DIGEST}` }, { tag: '1', digest: DIGEST, isChosen: false }],
    [
      { identifier: 'a/b', version: DIGEST },
      { tag: undefined, digest: DIGEST },
    ],
  ])('reads %j', (listed, expected) => expect(read(listed)).toMatchObject(expected));

  it.each([
    '--help',
    'dir:/tmp',
    'dir:x',
    'oci:a:b',
    'docker-daemon:a',
    'docker://a',
    'a/../b',
    'A/b',
    'a b',
    '',
  ])('refuses %j', (identifier) => expect(() => read({ identifier })).toThrow('is not the name of an image'));

  it('refuses a version that is no tag', () => {
    expect(() => read({ identifier: 'a', version: '../x' })).toThrow('is not the tag');
  });

  it.each(['images.example/a', 'ghcr.io.example/a', 'ghcr.io:444/a', 'localhost:5000/a'])(
    'refuses the registry of %s',
    (identifier) => expect(() => read({ identifier })).toThrow('not among the allowed registries'),
  );

  it('uses plain HTTP only for loopback', () => {
    const allowedRegistries = ['localhost:5000', 'images.example', 'http://plain.example'];
    const originOf = (identifier) => read({ identifier }, { allowedRegistries }).origin;
    expect(originOf('localhost:5000/a')).toBe('http://localhost:5000');
    expect(originOf('images.example/a')).toBe('https://images.example');
    expect(() => originOf('plain.example/a')).toThrow('not among the allowed');
  });
});

it.each([
  [['run'], [], ['run', 'default']],
  [['run'], ['own'], ['run', 'own']],
  [[], ['own', 'flag'], ['own', 'flag']],
  [undefined, ['own'], ['run', 'default', 'own']],
])('with the entrypoint %j, the arguments %j give %j', (entrypoint, listed, expected) => {
  const { command, args } = withArguments(
    { name: 'a', command: 'run', args: ['default'], entrypoint },
    listed,
  );
  expect([command, ...args]).toEqual(expected);
});

describe('resolving an image', () => {
  it('needs no program and no layer, and names the program that installing needs', async () => {
    const config = { Labels: { 'io.modelcontextprotocol.server.name': 'com.example/shop' } };
    const { registry, listed, resolve, layerRequests } = await setUp(
      { config },
      { realm: true },
      { env: { PATH: '' } },
    );
    const resolved = await resolve(listed);
    expect(resolved.facts).toMatchObject({
      integrity: registry.tags.get('acme/shop:1.0.0'),
      claimedListings: ['com.example/shop'],
    });
    expect(await failureOf(resolved.install(tempDir()))).toMatchObject({
      outcome: 'no_sandbox',
      message: containing('apt-get install skopeo'),
    });
    expect(layerRequests()).toEqual([]);
  });

  it('follows neither a token realm nor a layer to an address that was not allowed', async () => {
    const { registry: other } = await setUp();
    const lured = await setUp({}, { realm: other.origin });
    expect(await failureOf(lured.resolve(lured.listed))).toEqual(
      notInstallable(containing('not a public address')),
    );
    const foreign = await setUp({ layerFields: { urls: [other.origin] } });
    expect(await failureOf(foreign.resolve(foreign.listed))).toEqual(
      notInstallable(containing('outside its registry')),
    );
    expect(other.requests).toEqual([]);
  });

  it('does not blame an image for another architecture, or for a registry that is down', async () => {
    const { registry, listed, resolve } = await setUp({ architectures: ['s390x'] });
    expect(await failureOf(resolve(listed))).toMatchObject({
      outcome: 'unsupported',
      message: containing('linux/s390x'),
    });
    registry.status = 429;
    expect(await failureOf(resolve(listed))).toEqual(notInstallable(containing('429'), 'ours'));
  });

  it('refuses a manifest that is not the one whose digest was asked for', async () => {
    const { registry, listed, resolve } = await setUp();
    registry.stored.set(DIGEST, registry.stored.get(registry.tags.get('acme/shop:1.0.0')));
    expect(await failureOf(resolve({ ...listed, version: DIGEST }))).toEqual(
      notInstallable(containing('in place of'), 'ours'),
    );
  });
});

describe.skipIf(!hasImageTools).each(['census', 'user'])('an image for a %s', (askedBy) => {
  it('is installed as it was resolved, with its layers applied in turn and inside the folder', async () => {
    const outside = tempDir();
    const image = {
      format: 'docker',
      architectures: ['s390x', 'own'],
      layers: [
        {
          'app/': { mode: 0o700 },
          'app/run': { content: 'old', mode: 0o4700 },
          gone: '',
          out: { link: outside },
        },
        { '.wh.gone': '', 'out/escaped': '', 'app/data': { content: 'new', mode: 0o600 } },
      ],
      config: { Entrypoint: ['/app/run'], Cmd: ['serve'], Env: ['A=b=c'], WorkingDir: '/app' },
    };
    const { registry, listed, resolve } = await setUp(image, { realm: true }, { askedBy });
    const resolved = await resolve(listed);
    expect(resolved.facts.integrity).toBe(registry.tags.get('acme/shop:1.0.0'));
    registry.push({ name: 'acme/shop', tag: '1.0.0' });
    const folder = tempDir();
    const { defaultBin, files } = await resolved.install(folder);

    expect(files).toEqual({ kind: 'image', folder });
    expect(defaultBin).toEqual({
      name: 'shop',
      command: '/app/run',
      args: ['serve'],
      entrypoint: ['/app/run'],
      env: { A: 'b=c', HOME: '/root' },
      cwd: '/app',
    });
    expect(readFileSync(join(folder, 'app/data'), 'utf8')).toBe('new');
    expect(filesUnder(folder)).not.toContain('gone');
    expect(filesUnder(outside)).toEqual([]);
    const modes = ['.', 'app', 'app/run', 'app/data'].map(
      (path) => statSync(join(folder, path)).mode & 0o7777,
    );
    expect(modes).toEqual([0o755, 0o755, 0o755, 0o644]);
  });

  it('is held to the limits and its hashes', async () => {
    const layers = [{ zeros: Buffer.alloc(2 ** 21), a: '', b: '' }];
    const { registry, listed, resolve, layerRequests } = await setUp({ layers }, {}, { askedBy });
    const failure = async (limits) =>
      failureOf((await resolve(listed, { limits, cacheDir: tempDir() })).install(tempDir()));
    expect(await failure({ bytes: 2_000 })).toEqual(notInstallable(containing('download is over the limit')));
    expect(layerRequests()).toEqual([]);
    expect(await failure({ bytes: 2 ** 20 })).toEqual(notInstallable(containing('unpacked size is over')));

    const before = layerRequests().length;
    [...registry.stored.values()][0].bytes[5] ^= 1;
    expect(await failure({})).toEqual(notInstallable(expect.stringMatching(/hash|digest/i), 'ours'));
    expect(layerRequests()).toHaveLength(before + 1);
  });

  it('is their fault when the tag is missing', async () => {
    const { listed, resolve } = await setUp({}, {}, { askedBy });
    expect(await failureOf(resolve({ ...listed, version: '9' }))).toEqual(
      notInstallable(containing('9'), 'theirs'),
    );
  });

  it("is fetched with the operator's login only if they asked for it", async () => {
    const authFile = tempFile('auth.json', {});
    const settings = { askedBy, env: { REGISTRY_AUTH_FILE: authFile } };
    const { registry, listed, resolve } = await setUp({}, { login: 'me:secret' }, settings);
    writeFileSync(authFile, JSON.stringify({ auths: { [registry.host]: { auth: btoa('me:secret') } } }));
    expect(await failureOf(resolve(listed))).toEqual(
      askedBy === 'user' ? 'it did not fail' : notInstallable(containing('needs a login')),
    );
    expect(registry.requests.some(({ headers }) => headers.authorization)).toBe(askedBy === 'user');
  });
});
