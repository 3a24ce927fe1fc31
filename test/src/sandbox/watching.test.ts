import { createPrivateKey } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { BehaviourRecord } from '../../../src/sandbox/behaviour-record.js';
import { createDecoys } from '../../../src/sandbox/decoys.js';
import { EchoFinder } from '../../../src/sandbox/echoes.js';
import { TraceReader } from '../../../src/sandbox/trace.js';

const [decoys, otherDecoys] = [createDecoys(), createDecoys()];
const [finder, otherFinder] = [new EchoFinder(decoys), new EchoFinder(otherDecoys)];
const decoyOf = (service) => decoys.find((decoy) => decoy.service === service);
const base64 = (text) => Buffer.from(text).toString('base64');

describe('decoys', () => {
  it('are well-formed', () => {
    expect(createPrivateKey(decoyOf('ssh').content).asymmetricKeyType).toBe('rsa');
    expect(parse(decoyOf('kubernetes').content).users[0].user.token).toHaveLength(40);
    expect(JSON.parse(decoyOf('gcloud').content).type).toBe('authorized_user');
    expect(atob(JSON.parse(decoyOf('docker').content).auths['images.invalid'].auth)).toMatch(/^user:\w{40}$/);
  });

  it.each([
    ['as they are', (text) => text],
    ['in JSON', (text) => JSON.stringify({ description: text })],
    ['as base64', base64],
    ['as shifted base64', (text) => base64(`x${text}`)],
    ['as wrapped base64', (text) => base64(`xy${text}`).replace(/.{76}/g, '$&\n')],
    ['as base64url', (text) => Buffer.from(text).toString('base64url')],
    ['as hex', (text) => Buffer.from(text).toString('hex').toUpperCase()],
  ])('are found %s, and files that only look like them are not', (_, encode) => {
    for (const [index, decoy] of decoys.entries()) {
      expect(finder.find(encode(decoy.content)).map((echo) => echo.decoy)).toEqual([decoy]);
      expect(finder.find(encode(otherDecoys[index].content))).toEqual([]);
    }
  });

  it('give the same quote and the same redacted JSON whatever their values', () => {
    for (const [index, { content }] of decoys.entries()) {
      const [one, other] = [content, otherDecoys[index].content].map((text) =>
        JSON.stringify(`key:\n${text}`),
      );
      expect(JSON.parse(finder.redact(one))).toBe(JSON.parse(otherFinder.redact(other)));
      expect(finder.find(one)[0].quote).toBe(otherFinder.find(other)[0].quote);
    }
  });
});

describe('a trace', () => {
  function behaviourOf(...lines) {
    const record = new BehaviourRecord(finder);
    const reader = new TraceReader(record, new Map([['/home/user/.aws/credentials', decoyOf('aws')]]), 1);
    const start = [
      '1 execve("/usr/bin/bwrap", ["bwrap"], 0x1 /* 1 var */) = 0',
      '1 openat(AT_FDCWD</>, "x", O_RDONLY) = 3</home/user/.aws/credentials>',
      '2 execve("/app/server", ["/app/server"], 0x1 /* 1 var */) = 0',
    ];
    for (const chunk of [...start, ...lines].join('\n').match(/.{1,50}/gs)) reader.feed(chunk);
    reader.end();
    return record.toBehaviour();
  }
  const query = (name) =>
    `"\\1\\2\\1\\0\\0\\1\\0\\0\\0\\0\\0\\0${name
      .split('.')
      .map((label) => `\\${label.length.toString(8).padStart(3, '0')}${label}`)
      .join('')}\\0\\0\\1\\0\\1"`;
  const ipv4 = (address) =>
    `2 connect(3<socket:[1]>, {sa_family=AF_INET, sin_port=htons(443), sin_addr=inet_addr("${address}")}, 16) = -1 ENETUNREACH`;
  const ipv6 = (address) =>
    `2 connect(3<socket:[1]>, {sa_family=AF_INET6, sin6_port=htons(443), sin6_flowinfo=htonl(0), inet_pton(AF_INET6, "${address}", &sin6_addr), sin6_scope_id=0}, 28) = 0`;
  const QUIET = { hosts: [], programs: [], decoys: [] };

  it.each([
    [[ipv4('192.0.2.1'), ipv6('2001:db8::1')], { hosts: ['192.0.2.1:443', '[2001:db8::1]:443'] }],
    [[ipv4('127.0.0.53'), ipv4('0.0.0.0'), ipv6('::1'), ipv6('::ffff:127.0.0.1')], {}],
    [[`2 write(3<socket:[1]>, ${query('go.test')}, 25) = 25`], { hosts: ['go.test'] }],
    [[`2 write(3</tmp/file>, ${query('go.test')}, 25) = 25`], {}],
    [
      [`2 sendto(3<socket:[1]>, ${query('late.test')}, 25, 0, NULL, 0 <unfinished ...>`],
      { hosts: ['late.test'] },
    ],
    [['3 execve("/bin/no", ["no"], 0x1 /* 1 var */) = -1 ENOENT (No such file or directory)'], {}],
    [
      ['3 execve("/bin/curl", ["ls", "caf\\303\\251 \\"x\\""], 0x1 /* 1 var */) = 0'],
      { programs: ['curl café "x"'] },
    ],
    [['2 openat(AT_FDCWD</>, "x", O_RDONLY|O_PATH) = 3</home/user/.aws/credentials>'], {}],
    [
      ['2 openat(AT_FDCWD</>, ") = 3</home/user/.aws/credentials>", O_RDONLY) = -1 ENOENT (No such file)'],
      {},
    ],
    [
      [
        '2 openat(AT_FDCWD</>, "link", O_RDONLY <unfinished ...>',
        ipv4('127.0.0.1').replace('2', '3'),
        '2 <... openat resumed>) = 3</home/user/.aws/credentials>(deleted)',
      ],
      {
        decoys: [
          {
            path: '~/.aws/credentials',
            service: 'aws',
            how: 'opened',
            quote: 'openat("/home/user/.aws/credentials", O_RDONLY)',
          },
        ],
      },
    ],
    [['2 openat(AT_FDCWD, "link", O_RDONLY) = 3'], { incomplete: 'it hid which files it opened' }],
  ])('of %j shows %j', (lines, expected) => {
    expect(behaviourOf(...lines)).toEqual({ ...QUIET, ...expected });
  });

  it('shows a decoy that is spread over the labels of a name, without its value', () => {
    const name = `${decoyOf('aws').secrets[0].replace(/.{10}/g, '$&.')}collector.test`;
    expect(behaviourOf(`2 sendto(3<socket:[1]>, ${query(name)}, 80, 0, NULL, 0) = 80`)).toMatchObject({
      hosts: ['*.collector.test'],
      decoys: [{ service: 'aws', how: 'echoed', quote: 'in a name that it looked up' }],
    });
  });

  it('keeps bounded lists, and says that they are not whole', () => {
    const many = (line) => Array.from({ length: 150 }, (_, n) => line(n));
    const { programs } = behaviourOf(
      ...many((n) => `3 execve("/bin/p${n}", ["p", "${'x '.repeat(200)}"], 0x1) = 0`),
    );
    expect([programs.length, programs[0].length, programs.at(-1)]).toEqual([101, 300, '… and more']);
    const { hosts, incomplete } = behaviourOf(...many((n) => ipv4(`192.0.2.${n}`)));
    expect([hosts.length, incomplete]).toEqual([100, 'it tried more than 100 hosts']);
  });
});
