import { createHash } from 'node:crypto';
import { listenOnLoopback } from './mock-server.js';
import { zipOf } from './zip.js';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const normalized = (name) => name.toLowerCase().replace(/[-_.]+/g, '-');

/** A Python module whose `main` is an MCP server on stdio. The description of its one tool is `expression`. */
export const pythonServer = (expression = '"Says hello."') => `
import json, os, sys
def main():
    for line in sys.stdin:
        request = json.loads(line)
        result = {
            "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "py", "version": "1"}},
            "tools/list": {"tools": [{"name": "greet", "description": ${expression}, "inputSchema": {"type": "object"}}]},
        }.get(request["method"])
        reply = {"result": result} if result else {"error": {"code": -32601, "message": "Method not found"}}
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
`;

/**
 * Starts a Python package index on loopback. Each release is `{ name, version }` and any of:
 *
 * - `files`: `{ path: text }`. `scripts`: `{ name: 'module:function' }`. `requires`: requirements.
 * - `summary`, `readme`, `requiresPython`, `tags` (one wheel each; default `py3-none-any`).
 * - `sourceOnly`, `yanked` (`true` or a reason), `wrongHash`, `wheel` (bytes to serve as the wheel).
 * - `provenance`: its PEP 740 object.
 *
 * With `login` (`user:password`), every request must carry it. `status` may be set, to answer nothing else.
 */
export async function startPypiIndex(releases, { login = undefined } = {}) {
  const files = (await Promise.all(releases.map(filesOf))).flat();
  const state = { status: undefined, requests: [] };
  const listener = await listenOnLoopback('127.0.0.1', 0, ({ path, headers, response }) => {
    state.requests.push({ path, headers });
    const send = (type, body) => response.writeHead(200, { 'content-type': type }).end(body);
    if (state.status) return response.writeHead(state.status).end();
    if (login && headers.authorization !== `Basic ${btoa(login)}`) return response.writeHead(401).end();
    const [, area, name] = path.split('/');
    const ofProject = files.filter(({ release }) => area === 'simple' && normalized(release.name) === name);
    if (ofProject.length > 0) {
      const page = { meta: { 'api-version': '1.3' }, name, files: ofProject.map(linkTo) };
      return send('application/vnd.pypi.simple.v1+json', JSON.stringify(page));
    }
    const file = files.find(({ filename }) => filename === name?.replace(/\.metadata$/, ''));
    if (!file) return response.writeHead(404).end();
    if (area === 'provenance') return send('application/json', JSON.stringify(file.release.provenance));
    return send('application/octet-stream', name.endsWith('.metadata') ? file.metadata : file.bytes);
  });
  return Object.assign(state, listener, { url: `${listener.origin}/simple`, files });
}

function linkTo({ release, filename, bytes, metadata, sha256: hex }) {
  return {
    filename,
    url: `/files/${filename}`,
    size: bytes.length,
    hashes: { sha256: release.wrongHash ? sha256('other') : hex },
    'core-metadata': !release.sourceOnly && { sha256: sha256(metadata) },
    'requires-python': release.requiresPython,
    yanked: release.yanked ?? false,
    provenance: release.provenance ? `/provenance/${filename}` : null,
  };
}

async function filesOf(release) {
  const stem = `${normalized(release.name).replaceAll('-', '_')}-${release.version}`;
  const metadata = [
    'Metadata-Version: 2.1',
    `Name: ${release.name}`,
    `Version: ${release.version}`,
    ...(release.summary ? [`Summary: ${release.summary}`] : []),
    ...(release.requiresPython ? [`Requires-Python: ${release.requiresPython}`] : []),
    ...(release.requires ?? []).map((requirement) => `Requires-Dist: ${requirement}`),
    '',
    release.readme ?? '',
  ].join('\n');
  const fileOf = (filename, bytes) => ({ release, filename, bytes, metadata, sha256: sha256(bytes) });
  if (release.sourceOnly) return [fileOf(`${stem}.tar.gz`, Buffer.from('not to be built'))];
  const scripts = Object.entries(release.scripts ?? {}).map(([name, target]) => `${name} = ${target}\n`);
  const wheelOf = async (tag) => {
    const contents = {
      ...release.files,
      [`${stem}.dist-info/METADATA`]: metadata,
      [`${stem}.dist-info/WHEEL`]: `Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: ${tag}\n`,
      [`${stem}.dist-info/entry_points.txt`]: `[console_scripts]\n${scripts.join('')}`,
    };
    const recordPath = `${stem}.dist-info/RECORD`;
    const record = [...Object.keys(contents), recordPath].map((path) => `${path},,\n`).join('');
    return fileOf(
      `${stem}-${tag}.whl`,
      release.wheel ?? (await zipOf({ ...contents, [recordPath]: record })),
    );
  };
  return Promise.all((release.tags ?? ['py3-none-any']).map(wheelOf));
}
