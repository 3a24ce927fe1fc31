import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { listenOnLoopback } from './mock-server.js';

const ARCHITECTURE = process.arch === 'x64' ? 'amd64' : process.arch;
const TOKEN = 'anyones-token';
const TYPES = {
  oci: {
    index: 'application/vnd.oci.image.index.v1+json',
    manifest: 'application/vnd.oci.image.manifest.v1+json',
    config: 'application/vnd.oci.image.config.v1+json',
    layer: 'application/vnd.oci.image.layer.v1.tar+gzip',
  },
  docker: {
    index: 'application/vnd.docker.distribution.manifest.list.v2+json',
    manifest: 'application/vnd.docker.distribution.manifest.v2+json',
    config: 'application/vnd.docker.container.image.v1+json',
    layer: 'application/vnd.docker.image.rootfs.diff.tar.gzip',
  },
};

const digestOf = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/**
 * Starts an image registry on loopback. Each image is `{ name, tag }` and any of:
 *
 * - `layers`: each `{ path: content }`. A content is text, bytes, `{ content, mode }` or `{ link }`; a path that
 *   ends in `/` is a folder.
 * - `config`: `Entrypoint`, `Cmd`, `Env`, `WorkingDir`, `Labels` and so on.
 * - `format`: `oci` (default) or `docker`. `layerFields` is merged into each layer's descriptor.
 * - `architectures` makes an index of one image for each; `'own'` is this machine's.
 *
 * With `realm` (`true` for its own), it asks for a token as public registries do. With `login` (`user:password`),
 * it asks for that. `status` may be set, to answer nothing else. `stored` holds what it serves, by digest.
 */
export async function startOciRegistry(images, { realm = undefined, login = undefined } = {}) {
  const state = { status: undefined, requests: [], stored: new Map(), tags: new Map() };
  const push = (image) => {
    const { digest } = store(image, state.stored);
    state.tags.set(`${image.name}:${image.tag}`, digest);
    return digest;
  };
  images.forEach(push);
  const listener = await listenOnLoopback('127.0.0.1', 0, ({ path, headers, response }) => {
    state.requests.push({ path, headers });
    const deny = (challenge) => response.writeHead(401, { 'www-authenticate': challenge }).end();
    if (state.status) return response.writeHead(state.status).end();
    if (path === '/token') return response.end(JSON.stringify({ token: TOKEN }));
    if (login && headers.authorization !== `Basic ${btoa(login)}`) return deny('Basic realm="test"');
    if (realm && headers.authorization !== `Bearer ${TOKEN}`) {
      return deny(`Bearer realm="${realm === true ? listener.origin : realm}/token",service="test"`);
    }
    if (path === '/v2/') return response.end('{}');
    const [, name, wanted] = /^\/v2\/(.+)\/(?:manifests|blobs)\/(.+)$/.exec(path) ?? [];
    const found = state.stored.get(state.tags.get(`${name}:${wanted}`) ?? wanted);
    const unknown = { errors: [{ code: 'MANIFEST_UNKNOWN', message: 'manifest unknown' }] };
    if (!found)
      return response.writeHead(404, { 'content-type': 'application/json' }).end(JSON.stringify(unknown));
    return response.writeHead(200, { 'content-type': found.mediaType }).end(found.bytes);
  });
  return Object.assign(state, listener, { host: new URL(listener.origin).host, push });
}

function store(image, stored) {
  const types = TYPES[image.format ?? 'oci'];
  const put = (mediaType, content) => {
    const bytes = Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content));
    stored.set(digestOf(bytes), { mediaType, bytes });
    return { mediaType, digest: digestOf(bytes), size: bytes.length };
  };
  const tars = (image.layers ?? [{ 'empty/': '' }]).map(tarOf);
  const layers = tars.map((tar) => ({
    ...put(types.layer, gzipSync(tar, { level: 1 })),
    ...image.layerFields,
  }));
  const platformOf = (name) => ({ os: 'linux', architecture: name === 'own' ? ARCHITECTURE : name });
  const manifestFor = (name) => {
    const rootfs = { type: 'layers', diff_ids: tars.map(digestOf) };
    const config = put(types.config, { ...platformOf(name), config: image.config, rootfs });
    return put(types.manifest, { schemaVersion: 2, mediaType: types.manifest, config, layers });
  };
  if (!image.architectures) return manifestFor('own');
  const manifests = image.architectures.map((name) => ({ ...manifestFor(name), platform: platformOf(name) }));
  return put(types.index, { schemaVersion: 2, mediaType: types.index, manifests });
}

function tarOf(files) {
  const blocks = Object.entries(files).flatMap(([path, value]) => {
    const { content = '', mode = 0o755, link } = value.constructor === Object ? value : { content: value };
    const bytes = Buffer.from(content);
    const type = link ? 'SymbolicLink' : path.endsWith('/') ? 'Directory' : 'File';
    const header = new Header({ path, type, mode, size: bytes.length, linkpath: link, mtime: new Date(0) });
    header.encode();
    return [header.block, bytes, Buffer.alloc(-bytes.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}
