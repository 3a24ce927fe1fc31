import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { connect } from '../../../src/mcp/index.js';
import { tempDir } from '../../support/files.js';
import { failure, listen } from '../net/servers.js';
import { deviationsOf, GREETING } from './scripted-server.js';

const node = (script, rest = {}) => ({
  kind: 'stdio',
  command: process.execPath,
  args: ['-e', script],
  ...rest,
});

/** A server of the `initialize` era. `other` is the code for any other request. */
const legacy = (other, setUp = '') => `${setUp}
  require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const reply = (result) => process.stdout.write(JSON.stringify({ jsonrpc: '2.0', id, result }) + '\\r\\n');
    if (method === 'initialize') reply(${JSON.stringify(GREETING)});
    else if (id !== undefined) { ${other} }
  });`;

async function clientOf(target, options = {}) {
  const client = await connect(target, options);
  onTestFinished(() => client.close());
  return client;
}

it('gives a command a minimal environment and its own variables', async () => {
  const target = node(legacy('reply({ env: process.env })', 'console.log("Starting");'), {
    env: { OWN: '1' },
  });
  const client = await clientOf(target, { env: { HOME: '/home/kiln', PATH: '/bin', CLOUD_SECRET: 'hush' } });
  expect((await client.request('env')).result.env).toEqual({ HOME: '/home/kiln', PATH: '/bin', OWN: '1' });
  expect(deviationsOf(client)).toEqual(['stdout_noise']);
});

it.each([
  ['ignores', ''],
  ['exits at', 'process.exit(1)'],
])('connects to a server that %s server/discover', async (_name, other) => {
  const client = await clientOf(node(legacy(other)), { timeoutMs: 30_000 });
  expect(client.handshake).toMatchObject({ era: 'legacy', transport: 'stdio' });
});

it('connects to a stateless server that refuses initialize before it answers server/discover', async () => {
  // Only its first process holds the answer back, until it has been sent initialize.
  const script = `const fs = require('fs');
    const marker = ${JSON.stringify(join(tempDir(), 'refused'))};
    const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
    const discover = (id) => send({ id, result: { supportedVersions: ['2026-07-28'], capabilities: {} } });
    let held;
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      if (method === 'server/discover') return fs.existsSync(marker) ? discover(id) : (held = id);
      fs.writeFileSync(marker, '');
      send({ id, error: { code: -32601, message: 'Method not found' } });
      setTimeout(discover, 50, held);
    });`;
  const client = await clientOf(node(script), { timeoutMs: 60_000 });
  expect(client.handshake).toMatchObject({ era: 'modern', transport: 'stdio' });
});

it('names a missing command or folder', async () => {
  await expect(connect({ kind: 'stdio', command: 'assay-no-such-command', args: [] })).rejects.toThrow(
    'cannot start assay-no-such-command: no such command',
  );
  await expect(connect(node('', { cwd: '/assay-no-such-folder' }))).rejects.toThrow('no such folder');
});

it('quotes the error that ended the process, without its secrets', async () => {
  const target = node('throw new Error("bad key " + process.env.KEY)', { env: { KEY: 'key-of-ours' } });
  await expect(connect(target)).rejects.toMatchObject({
    ...failure('process_exited'),
    message: 'the process exited with code 1; it wrote: Error: bad key [redacted]',
  });
});

it('survives a reply past the caps', async () => {
  const other = `if (method === 'huge') reply('x'.repeat(17e6));
    else if (method === 'deep') console.log('['.repeat(1e5));
    else reply({});`;
  const client = await clientOf(node(legacy(other)));
  expect(await client.request('huge')).toMatchObject(failure('too_large'));
  expect(await client.request('deep')).toMatchObject(failure('too_deep'));
  expect(await client.request('ping')).toMatchObject({ kind: 'result' });
});

it("ends the process's children too, even one that ignores SIGTERM", async () => {
  const witness = createServer();
  const { port } = await listen(witness);
  const child = `process.on('SIGTERM', () => {}); require('net').connect(${port}, '127.0.0.1')`;
  const setUp = `require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(child)}]);`;
  const [[socket], client] = await Promise.all([
    once(witness, 'connection'),
    clientOf(node(legacy('reply({})', setUp))),
  ]);
  await client.close();
  await expect.poll(() => socket.destroyed).toBe(true);
});
