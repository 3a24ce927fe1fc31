import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { readText } from '../../../src/common/files/read-text.js';
import { tempDir, tempFile } from '../../support/files.js';

const TEXT = '{"a":\n"café €"}';
const MEGABYTE = 1024 * 1024;

it.each([
  ['UTF-8 with a BOM', Buffer.from(`\ufeff${TEXT}`)],
  ['CRLF', Buffer.from(TEXT.replace('\n', '\r\n'))],
  ['CR', Buffer.from(TEXT.replace('\n', '\r'))],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16LE with no BOM', Buffer.from(TEXT, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(TEXT.replace('€', '\x80'), 'latin1')],
])('reads %s', async (_name, bytes) => {
  expect(await readText(tempFile('a.json', bytes))).toBe(TEXT);
});

it('keeps the rest of UTF-8 that has one damaged byte', async () => {
  expect(await readText(tempFile('a', Buffer.concat([Buffer.from('é'), Buffer.of(0xff)])))).toBe('é\ufffd');
});

it('reads standard input, with a character split between chunks', async () => {
  expect(await readText('-', { stdin: Readable.from([Buffer.of(0xc3), Buffer.of(0xa9)]) })).toBe('é');
});

it('names why a file cannot be read', async () => {
  await expect(readText(join(tempDir(), 'none'))).rejects.toThrow(
    /cannot read .*none: no such file or folder/,
  );
  await expect(readText(tempDir())).rejects.toThrow('it is a folder, not a file');
});

it('refuses a file or an endless stream past the limit', async () => {
  const endless = new Readable({ read: () => endless.push(Buffer.alloc(MEGABYTE / 4)) });
  const options = { maxBytes: MEGABYTE, stdin: endless };
  await expect(readText('-', options)).rejects.toThrow('standard input is over the limit of 1 MB');
  await expect(readText(tempFile('a', Buffer.alloc(MEGABYTE + 1)), options)).rejects.toThrow(
    'over the limit',
  );
});
