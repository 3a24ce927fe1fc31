import { describe, expect, it } from 'vitest';
import { client, failure, toLoopback } from './servers.js';
import { hasOpenssl, serveTls } from './tls-server.js';

describe.skipIf(!hasOpenssl)('TLS', () => {
  it('reports the protocol, and checks the authority and the name', async () => {
    const { origin, port, cert } = await serveTls({ maxVersion: 'TLSv1.2' });
    const http = client({ resolver: toLoopback });
    const trusting = (url) => http.request(url, { credentials: { origin: url, ca: cert } });
    expect(await trusting(origin)).toMatchObject({ status: 200, tlsProtocol: 'TLSv1.2' });
    await expect(http.read(origin)).rejects.toMatchObject(failure('tls'));
    await expect(trusting(`https://other.test:${port}`)).rejects.toMatchObject(failure('tls'));
  });

  it('presents a client certificate, on connections that no other identity shares', async () => {
    const { origin, cert, key } = await serveTls({ requestCert: true });
    const http = client({ resolver: toLoopback });
    expect(await http.read(origin, { credentials: { origin, ca: cert, cert, key } })).toBe('hello');
    await expect(http.read(origin, { credentials: { origin, ca: cert } })).rejects.toMatchObject({
      failure: { fault: 'theirs' },
    });
    await expect(http.read(origin, { credentials: { origin, cert: 'not PEM' } })).rejects.toMatchObject(
      failure('internal', 'ours'),
    );
  });
});
