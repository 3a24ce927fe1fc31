import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { createTar } from 'nanotar';
import semver from 'semver';
import { listen, type Site } from './listen.js';

/** A package's `package.json`, with the files beside it and what the registry adds. */
export interface NpmPackage {
  readonly name: string;
  /** Default `1.0.0`. */
  readonly version?: string;
  /** Contents by path. They take the place of `package.json`'s own `files`. */
  readonly files?: Readonly<Record<string, string | Uint8Array>>;
  /** Served in place of the archive that `files` would make. */
  readonly tarball?: Uint8Array;
  /** Overrides parts of the registry's `dist`, such as `integrity` or `tarball`. */
  readonly dist?: Readonly<Record<string, unknown>>;
  /** Served as the registry's attestations of this version. */
  readonly attestations?: readonly unknown[];
  /** Makes the package private: it is not found without this bearer token. */
  readonly token?: string;
  /** Awaited before its archive is served. */
  readonly beforeDownload?: () => Promise<unknown>;
  readonly [packageJsonKey: string]: unknown;
}

export interface NpmRegistry extends Site {
  /** For `--npm-registry`. */
  readonly url: string;
  readonly requests: { readonly path: string; readonly status: number; readonly authorization?: string }[];
  /** Adds versions, or replaces them. The highest is the latest. */
  publish(...packages: NpmPackage[]): void;
  unpublish(name: string, version: string): void;
}

interface Release extends Pick<NpmPackage, 'attestations' | 'token' | 'beforeDownload'> {
  readonly manifest: Readonly<Record<string, unknown>>;
  readonly tarball: Uint8Array;
}

const INSTALL_HOOKS = ['preinstall', 'install', 'postinstall'];

/** A gzipped archive of the files, under `package/` as npm packs them. */
export function npmTarball(files: NonNullable<NpmPackage['files']>): Buffer {
  const attrs = { mtime: 0, mode: '644' };
  return gzipSync(
    createTar(Object.entries(files).map(([path, data]) => ({ name: `package/${path}`, data, attrs }))),
  );
}

/** An npm registry on loopback. Its `app` takes further routes under `/-/`. */
export async function startNpmRegistry(packages: readonly NpmPackage[] = [], port = 0): Promise<NpmRegistry> {
  const site = await listen(port);
  const releases = new Map<string, Map<string, Release>>();
  const requests: NpmRegistry['requests'] = [];

  site.app.use(async (context, next) => {
    await next();
    const { req, res } = context;
    const authorization = req.header('authorization');
    requests.push({ path: decodeURIComponent(req.path), status: res.status, authorization });
  });
  site.app.notFound(async ({ req }) => answer(req.raw, releases));

  const publish = (...added: NpmPackage[]) => {
    for (const one of added) {
      const versions = releases.get(one.name) ?? new Map<string, Release>();
      releases.set(one.name, versions.set(one.version ?? '1.0.0', releaseOf(one, site.origin)));
    }
  };
  publish(...packages);
  const unpublish = (name: string, version: string) => void releases.get(name)?.delete(version);
  return { ...site, url: `${site.origin}/`, requests, publish, unpublish };
}

function releaseOf(given: NpmPackage, origin: string): Release {
  const { files, tarball: ownTarball, dist, attestations, token, beforeDownload, ...fields } = given;
  const packageJson = { ...fields, version: given.version ?? '1.0.0' };
  const tarball = ownTarball ?? npmTarball({ 'package.json': JSON.stringify(packageJson), ...files });
  const base = `${origin}/${given.name}/-/${packageJson.version}`;
  const hasHook = INSTALL_HOOKS.some((hook) => hook in Object(given.scripts));
  const manifest = {
    ...packageJson,
    ...(hasHook && { hasInstallScript: true }),
    ...(files?.['npm-shrinkwrap.json'] && { _hasShrinkwrap: true }),
    dist: {
      tarball: `${base}.tgz`,
      integrity: `sha512-${createHash('sha512').update(tarball).digest('base64')}`,
      ...(attestations && { attestations: { url: `${base}.attestations` } }),
      ...dist,
    },
  };
  return { manifest, tarball, attestations, token, beforeDownload };
}

async function answer(request: Request, releases: Map<string, Map<string, Release>>): Promise<Response> {
  const [name = '', file] = decodeURIComponent(new URL(request.url).pathname).slice(1).split('/-/');
  const mayRead = ({ token }: Release) =>
    !token || request.headers.get('authorization') === `Bearer ${token}`;
  const versions = new Map([...(releases.get(name) ?? [])].filter(([, release]) => mayRead(release)));
  const notFound = Response.json({ error: 'Not found' }, { status: 404 });
  if (versions.size === 0) return notFound;
  if (file === undefined) return packument(request, name, versions);

  const release = versions.get(file.replace(/\.\w+$/, ''));
  if (!release) return notFound;
  if (file.endsWith('.attestations')) return Response.json({ attestations: release.attestations });
  await release.beforeDownload?.();
  return new Response(Buffer.from(release.tarball));
}

function packument(request: Request, name: string, versions: Map<string, Release>): Response {
  const abbreviated = request.headers.get('accept')?.includes('install-v1');
  const omitted = abbreviated ? { scripts: undefined, description: undefined, mcpName: undefined } : {};
  const body = JSON.stringify({
    name,
    'dist-tags': { latest: semver.rsort([...versions.keys()])[0] },
    versions: Object.fromEntries(
      [...versions].map(([key, { manifest }]) => [key, { ...manifest, ...omitted }]),
    ),
  });
  const etag = `"${createHash('md5').update(body).digest('hex')}"`;
  if (request.headers.get('if-none-match') === etag)
    return new Response(null, { status: 304, headers: { etag } });
  return new Response(body, { headers: { etag, 'content-type': 'application/json' } });
}
