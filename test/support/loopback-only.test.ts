import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';

const errorOf = async (socket) => (await once(socket, 'error'))[0];

it('is in force here and in child processes', async () => {
  const check = 'Symbol.for("mcp-assay.loopback-only") in globalThis';
  const { stdout } = await promisify(execFile)(process.execPath, ['-p', check]);
  expect(stdout.trim()).toBe('true');
  expect(Symbol.for('mcp-assay.loopback-only') in globalThis).toBe(true);
});

// The address is one that the guard does not list, yet would never leave this machine if the guard broke.
it('refuses an address that is not loopback, named or resolved', async () => {
  const lookup = (_host, _options, done) => done(null, [{ address: '0.0.0.0', family: 4 }]);
  expect(await errorOf(connect(1, '0.0.0.0'))).toMatchObject({ code: 'ETESTLOOPBACK' });
  expect(await errorOf(connect({ host: 'a.test', port: 1, lookup }))).toMatchObject({
    code: 'ETESTLOOPBACK',
  });
});

it('lets loopback through', async () => {
  const server = createServer((socket) => socket.end('hello')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const [data] = await once(connect(server.address().port, '127.0.0.1'), 'data');
  server.close();
  expect(String(data)).toBe('hello');
});
