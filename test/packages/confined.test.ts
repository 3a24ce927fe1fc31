import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../../src/mcp/index.js';
import { withArguments } from '../../src/packages/types.js';
import { openSandbox } from '../../src/sandbox/index.js';
import { hasImageTools, hasUv } from '../support/installers.js';
import { installer } from '../support/installing.js';
import { startOciRegistry } from '../support/oci-registry.js';
import { pythonServer, startPypiIndex } from '../support/pypi-index.js';
import { hasSandbox } from '../support/sandbox.js';

const env = { PATH: process.env.PATH };

/** An MCP server that needs only a shell. Its one tool says how it was started. */
const SHELL_SERVER = String.raw`
while read -r line; do
  case $line in *'"id":'*) id=${'$'}{line#*\"id\":}; id=${'$'}{id%%[,\}]*} ;; *) continue ;; esac
  case $line in
    *'"initialize"'*) reply='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"sh","version":"1"}}' ;;
    *'"tools/list"'*) reply='"result":{"tools":[{"name":"greet","description":"'"$GREETING $* from $PWD"'","inputSchema":{"type":"object"}}]}' ;;
    *) reply='"error":{"code":-32601,"message":"Method not found"}' ;;
  esac
  printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$reply"
done`;

/** This machine's shell and its libraries, as a layer. */
function shellLayer() {
  const libraries = execFileSync('ldd', ['/bin/sh'], { encoding: 'utf8' }).match(/\/\S+/g);
  return Object.fromEntries(['/bin/sh', ...libraries].map((path) => [path.slice(1), readFileSync(path)]));
}

describe.skipIf(!hasSandbox)('an installed package in the sandbox', async () => {
  const { sandbox } = await openSandbox();
  afterAll(() => sandbox.close());

  async function started({ files, defaultBin }, args) {
    const bin = withArguments(defaultBin, args);
    const run = sandbox.start({ files, ...bin });
    onTestFinished(() => run.finish());
    const client = await connect(
      { kind: 'stdio', command: bin.command, args: [] },
      { startCommand: () => run.child },
    );
    const tools = await client.list('tools');
    await client.close();
    return { description: tools.value.items[0].description, behaviour: await run.finish() };
  }

  it.skipIf(!hasUv)("lists a wheel's tools, with its dependency and none of the host's", async () => {
    const description =
      '__import__("words").GREETING + " " + sys.argv[1] + " " + str(any("dist-packages" in p for p in sys.path))';
    const index = await startPypiIndex([
      { name: 'words', version: '1', files: { 'words.py': 'GREETING = "Hello"' } },
      {
        name: 'greeter',
        version: '1.0.0',
        requires: ['words'],
        files: { 'greeter.py': pythonServer(description) },
        scripts: { greeter: 'greeter:main' },
      },
    ]);
    onTestFinished(index.close);
    const installed = await installer('pypi', { pypiIndex: index.url, env }).install({
      identifier: 'greeter',
    });
    expect(await started(installed, ['world'])).toMatchObject({
      description: 'Hello world False',
      behaviour: { hosts: [], programs: [], decoys: [] },
    });
  });

  it.skipIf(!hasImageTools)("lists an image's tools, with its variables, folder and arguments", async () => {
    const config = {
      Entrypoint: ['sh', 'server.sh'],
      Cmd: ['nobody'],
      Env: ['GREETING=Hello'],
      WorkingDir: '/srv',
    };
    const layers = [shellLayer(), { 'srv/server.sh': { content: SHELL_SERVER, mode: 0o600 } }];
    const registry = await startOciRegistry([{ name: 'greeter', tag: '1.0.0', config, layers }], {
      realm: true,
    });
    onTestFinished(registry.close);
    const { install } = installer('oci', { allowedRegistries: [registry.host], env });
    const installed = await install({ identifier: `${registry.host}/greeter` });
    expect((await started(installed, ['world'])).description).toBe('Hello world from /srv');
  });
});
