import { execFileSync } from 'node:child_process';
import { createPrivateKey } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { runCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { answer, readExchange } from '../../support/mock-mcp.js';
import { planted } from '../audit/planted-server.js';
import { listen } from '../net/servers.js';
import { hasOpenssl } from '../net/tls-server.js';

const REQUEST = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2';
const LEAF = '-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1';

let folder = '';
const path = (name) => join(folder, name);
const pem = (name) => readFileSync(path(name), 'utf8');
const identity = () => ['--cert', path('client.pem'), '--key', path('client.key')];
const authority = () => ['--ca', path('ca.pem')];
const encryptedKey = () =>
  tempFile(
    'key.pem',
    createPrivateKey(pem('client.key')).export({
      type: 'pkcs8',
      format: 'pem',
      cipher: 'aes-256-cbc',
      passphrase: 'open sesame',
    }),
  );

/** An MCP server that demands a client certificate of the test's authority. */
async function mutualTlsServer(options = {}) {
  const clients = new Set();
  const tls = { key: pem('server.key'), cert: pem('server.pem'), ca: pem('ca.pem'), requestCert: true };
  const server = createServer(tls, async (request, response) => {
    clients.add(request.socket.getPeerCertificate().subject.CN);
    await answer(await readExchange(request, response), planted(options), new Map());
  });
  return { url: `https://127.0.0.1:${(await listen(server)).port}/mcp`, clients };
}

describe.skipIf(!hasOpenssl)('client certificates and a CA file', () => {
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'assay-test-'));
    for (const name of ['ca', 'server', 'client']) {
      const args = `${REQUEST} -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${name === 'ca' ? '' : LEAF}`;
      execFileSync('openssl', args.trim().split(' '), { cwd: folder, stdio: 'ignore' });
    }
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  it.each(['check', 'audit'])('let %s in, which needs both', async (command) => {
    const { url, clients } = await mutualTlsServer();
    expect((await runCli([command, url, ...identity()])).code).toBe(3);
    expect((await runCli([command, url, ...authority()])).code).toBe(3);
    expect(clients.size).toBe(0);
    expect((await runCli([command, url, ...identity(), ...authority()])).code).toBe(0);
    expect([...clients]).toEqual(['client']);
  });

  it('may be in one file, as Windows saves it', async () => {
    const both = `\uFEFF${pem('client.key')}\n${pem('client.pem')}`.replaceAll('\n', '\r\n');
    const file = tempFile('both.pem', Buffer.from(both, 'utf16le'));
    expect(
      (await runCli(['score', (await mutualTlsServer()).url, '--cert', file, ...authority()])).code,
    ).toBe(0);
  });

  it('may have an encrypted key', async () => {
    const args = [
      'score',
      (await mutualTlsServer()).url,
      '--cert',
      path('client.pem'),
      '--key',
      encryptedKey(),
      ...authority(),
    ];
    expect((await runCli(args)).stderr).toContain('ASSAY_KEY_PASSPHRASE');
    expect((await runCli(args, { env: { ASSAY_KEY_PASSPHRASE: 'open sesame' } })).code).toBe(0);
  });

  it('hold for no other origin', async () => {
    const moved = await mutualTlsServer();
    const { url } = await mutualTlsServer({
      intercept: ({ send }) => send(307, '', { location: moved.url }),
    });
    const result = await runCli(['audit', url, ...identity(), ...authority(), '--allow-private', '--json']);
    expect([result.json().obstacle.cause, moved.clients.size]).toEqual(['tls', 0]);
  });

  it.each([
    ['--cert client.pem --key server.key', 'does not belong to the certificate'],
    ['--cert client.pem', 'holds no private key'],
    ['--key client.key', 'needs its certificate'],
    ['--ca client.key', 'holds no certificate'],
    ['--ca absent.pem', 'absent.pem'],
  ])('refuse %s in one line', async (line, cause) => {
    const flags = line.split(' ').map((word) => (word.startsWith('--') ? word : path(word)));
    const { code, stderr } = await runCli(['score', (await mutualTlsServer()).url, ...flags]);
    expect(code).toBe(2);
    expect(stderr).toMatch(new RegExp(`^assay: .*${cause}.*\n$`));
  });
});
