import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isLoopbackHost, isPublicAddress } from '../../../src/net/index.js';
import { client, failure, serve, toLoopback } from './servers.js';

// Addresses other than loopback appear only as text for the predicate: nothing here can dial them.
describe('isPublicAddress', () => {
  it.each(
    `0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.31.0.1 192.0.0.1 192.0.2.1 192.168.0.1 198.18.0.1
     224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fc00::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 2001:db8::1
     2001::1 64:ff9b:1::1 ::ffff:0:a00:1 ::a00:1 ::11.0.0.1 4000::1 localhost 0x7f.1`.split(/\s+/),
  )('refuses %s', (address) => expect(isPublicAddress(address)).toBe(false));

  it.each(['11.0.0.1', '172.32.0.1', '100.128.0.1', '2a00::1'])('accepts %s', (address) => {
    expect(isPublicAddress(address)).toBe(true);
  });

  it('judges a mapped, NAT64 or 6to4 address as the IPv4 address that it carries', () => {
    const byte = fc.nat(255);
    const first = fc.oneof(fc.constantFrom(0, 10, 127, 224), byte);
    fc.assert(
      fc.property(first, byte, byte, byte, (a, b, c, d) => {
        const plain = `${a}.${b}.${c}.${d}`;
        const hex = `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
        for (const form of [`::ffff:${plain}`, `::ffff:${hex}`, `64:ff9b::${hex}`, `2002:${hex}::1`]) {
          expect(isPublicAddress(form)).toBe(isPublicAddress(plain));
        }
      }),
    );
  });
});

it('knows the names of this machine', () => {
  const own = ['localhost', 'app.localhost.', '127.0.0.2', '[::1]', '[::ffff:7f00:1]'];
  const others = ['127.example.test', 'notlocalhost', '[::11]'];
  expect([...own, ...others].filter(isLoopbackHost)).toEqual(own);
});

describe('the guard', () => {
  const guarded = (options = {}) => client({ allowPrivate: false, resolver: toLoopback, ...options });

  it('refuses every spelling of a private address, and a name that leads to one, without dialling', async () => {
    const { port, sockets } = await serve();
    for (const host of [
      '127.0.0.1',
      '127.1',
      '0x7f000001',
      '2130706433',
      '[::ffff:127.0.0.1]',
      'localhost',
      'a.test',
    ]) {
      await expect(guarded().request(`http://${host}:${port}/`)).rejects.toMatchObject(
        failure('private_address'),
      );
    }
    expect(sockets).toHaveLength(0);
  });

  it('allows the origin that the user typed, and no other that it redirects to', async () => {
    const inner = await serve();
    const typed = await serve((response, { url }) => {
      if (url === '/') response.end('typed');
      else response.writeHead(307, { location: `http://${url.slice(1)}:${inner.port}/` }).end();
    });
    const http = guarded({ allowedOrigins: [`${typed.url}/mcp`] });
    expect(await http.read(typed.url)).toBe('typed');
    for (const host of ['127.0.0.1', 'inner.test']) {
      await expect(http.read(`${typed.url}/${host}`)).rejects.toMatchObject(failure('private_address'));
    }
    expect(inner.sockets).toHaveLength(0);
  });

  it('resolves a name once and dials that answer', async () => {
    const { port, requests } = await serve();
    const asked = [];
    const resolver = (name) => asked.push(name) && toLoopback();
    expect(await client({ resolver }).read(`http://a.test:${port}/`)).toBe('hello');
    expect(asked).toEqual(['a.test']);
    expect(requests[0].headers.host).toBe(`a.test:${port}`);
  });

  it('checks the opt-out list on every hop', async () => {
    const shy = await serve();
    const first = await serve((response) => response.writeHead(302, { location: shy.url }).end());
    const http = client({ isOptedOut: (url) => url === `${shy.url}/` });
    await expect(http.read(first.url)).rejects.toMatchObject(failure('opted_out'));
    expect(shy.sockets).toHaveLength(0);
  });
});
