import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { tempDir } from '../../support/files.js';
import { listen } from './servers.js';

export const hasOpenssl = spawnSync('openssl', ['version']).status === 0;

const REQUEST = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=kiln.test';

/** An HTTPS server for `kiln.test`. Its self-signed certificate also serves as authority and client certificate. */
export async function serveTls(options = {}) {
  const cwd = tempDir();
  const args = `${REQUEST} -addext subjectAltName=DNS:kiln.test -keyout key -out cert`.split(' ');
  spawnSync('openssl', args, { cwd });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)));
  const server = createServer({ key, cert, ca: cert, ...options }, (_request, response) =>
    response.end('hello'),
  );
  const { port } = await listen(server);
  return { port, origin: `https://kiln.test:${port}`, key, cert };
}
