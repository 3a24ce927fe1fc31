import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ZipFile } from 'yazl';
import { listen } from '../../examples/hosting/listen.js';
import { failureOf, filesUnder, installer, notInstallable } from '../support/installing.js';

const containing = (text) => expect.stringContaining(text);
const nodeServer = { type: 'node', entry_point: 'index.js' };

function zipOf(manifest, files = {}) {
  const zip = new ZipFile();
  zip.addBuffer(Buffer.from(JSON.stringify({ name: 'notes', ...manifest })), 'manifest.json');
  for (const [path, { content = '', mode = 0o100644 }] of Object.entries(files))
    zip.addBuffer(Buffer.from(content), path, { mode });
  zip.end();
  return buffer(zip.outputStream);
}

async function serve(zip) {
  const site = await listen(0);
  onTestFinished(() => site.close());
  const requests = [];
  site.app.get('/a.mcpb', ({ req }) => requests.push(req.path) && new Response(zip));
  const listed = {
    identifier: `${site.origin}/a.mcpb`,
    fileSha256: createHash('sha256').update(zip).digest('hex'),
  };
  const { install } = installer('mcpb', { allowPrivate: true });
  return { requests, listed, install: (changes, overrides) => install({ ...listed, ...changes }, overrides) };
}

const variable = (name) => `\${${name}}`;

describe('an mcpb bundle', () => {
  it("gives its manifest's command, with each setting filled in", async () => {
    const mcp_config = {
      command: 'node',
      args: [
        `${variable('__dirname')}/index.js`,
        ...['folders', 'unset', 'root'].map((key) => variable(`user_config.${key}`)),
      ],
      env: { SHOP: variable('user_config.shop_url'), UNSET: variable('user_config.unset') },
      platform_overrides: {
        win32: { command: 'node.exe' },
        linux: { env: { LIMIT: variable('user_config.limit') } },
      },
    };
    const user_config = {
      folders: { type: 'directory', multiple: true, default: [variable('HOME'), '/tmp'] },
      root: { type: 'directory', required: true },
      shop_url: { type: 'string', required: true },
      limit: { type: 'number', default: 0 },
      unset: { type: 'string' },
    };
    const { install, listed } = await serve(
      await zipOf({ description: 'Notes.', server: { ...nodeServer, mcp_config }, user_config }),
    );
    const { defaultBin, facts } = await install();
    expect(defaultBin).toEqual({
      name: 'notes',
      command: 'node',
      args: ['/app/index.js', '/home/user', '/tmp', '/home/user/project'],
      env: { SHOP: 'https://example.com', LIMIT: '0' },
      cwd: '/app',
    });
    expect(facts).toMatchObject({
      integrity: `sha256:${listed.fileSha256}`,
      description: 'Notes.',
      claimedListings: null,
    });
  });

  it('starts Python and binary servers, and makes no link', async () => {
    const python = await serve(await zipOf({ server: { type: 'python', entry_point: 'main.py' } }));
    expect((await python.install()).defaultBin).toMatchObject({ command: 'python3', args: ['/app/main.py'] });
    const server = { type: 'binary', entry_point: 'bin/run', mcp_config: { command: 'bin/run' } };
    const binary = await serve(
      await zipOf({ server }, { 'bin/run': {}, link: { content: '..', mode: 0o120777 } }),
    );
    const { defaultBin, folder } = await binary.install();
    expect(defaultBin).toMatchObject({ command: '/app/bin/run', args: [] });
    expect(statSync(join(folder, 'bin/run')).mode & 0o777).toBe(0o755);
    expect(filesUnder(folder)).toEqual(['bin/run', 'manifest.json']);
  });

  it('is fetched only with a hash and through the address guard, and once if the hash is wrong', async () => {
    const { install, requests, listed } = await serve(await zipOf({ server: nodeServer }));
    expect(await failureOf(install({ fileSha256: undefined }))).toEqual(
      notInstallable(containing('fileSha256')),
    );
    expect(await failureOf(install({ identifier: 'file:///a.mcpb' }))).toEqual(
      notInstallable(containing('not the URL')),
    );
    expect(await failureOf(install({}, { allowPrivate: false }))).toEqual(
      notInstallable(containing('not a public address')),
    );
    expect(requests).toEqual([]);
    expect(await failureOf(install({ fileSha256: 'A'.repeat(64) }))).toEqual(
      notInstallable(containing('wrong sha256'), 'theirs'),
    );
    expect(requests).toHaveLength(1);
    expect(await failureOf(install({ identifier: `${listed.identifier}x` }))).toEqual(
      notInstallable(containing('404'), 'theirs'),
    );
  });

  it('is refused when it climbs out, is no zip or passes a limit', async () => {
    const zip = await zipOf({ server: nodeServer }, { 'xx/escaped': { content: '0'.repeat(100_000) } });
    const climbing = Buffer.from(zip.toString('latin1').replaceAll('xx/escaped', '../escaped'), 'latin1');
    for (const bytes of [climbing, Buffer.from('<html>')])
      expect(await failureOf((await serve(bytes)).install())).toEqual(
        notInstallable(containing('could not be unpacked'), 'theirs'),
      );
    expect(await failureOf((await serve(zip)).install({}, { limits: { bytes: 50_000 } }))).toEqual(
      notInstallable(containing('unpacked size')),
    );
  });

  it.each([
    [{ server: { type: 'uv' } }, 'bundles of type "uv" are not supported'],
    [{ server: nodeServer, compatibility: { platforms: ['darwin'] } }, 'the bundle is made for darwin only'],
  ])('is unsupported with %j', async (manifest, message) => {
    expect(await failureOf((await serve(await zipOf(manifest))).install())).toEqual({
      outcome: 'unsupported',
      message,
    });
  });
});

it.each(['nuget', 'constructor'])('a package of type %s is unsupported', async (type) => {
  expect(await failureOf(installer(type).resolve({ identifier: 'a' }))).toMatchObject({
    outcome: 'unsupported',
  });
});
