import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseJson } from '../../../src/common/files/parse-json.js';
import { decodeText, readText } from '../../../src/common/files/read-text.js';
import { textChunks } from '../../../src/common/files/text-chunks.js';
import { tempDir, tempFile } from '../../support/files.js';

const TEXT = '{"name":\n"café €"}';
const MEGABYTE = 1024 * 1024;

async function streamed(path: string): Promise<string> {
  let text = '';
  for await (const chunk of textChunks(path)) text += chunk;
  return text;
}

it.each([
  ['UTF-8 with a BOM', Buffer.from(`\ufeff${TEXT}`)],
  ['CRLF', Buffer.from(TEXT.replace('\n', '\r\n'))],
  ['CR', Buffer.from(TEXT.replace('\n', '\r'))],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16LE with no BOM', Buffer.from(TEXT, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['UTF-16BE with no BOM', Buffer.from(TEXT, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(TEXT.replace('€', '\x80'), 'latin1')],
])('reads %s', async (_name, bytes) => {
  expect(await readText(tempFile('a.json', bytes))).toBe(TEXT);
  expect(await streamed(tempFile('a.json', bytes))).toBe(TEXT);
});

it.each([
  '{"a": "<meta charset=windows-1252> é"}',
  `{"a": "<?xml version='1.0' encoding='utf-16'?>"} `,
  '# coding: cp1252\na: é',
  'BM: é',
  'a: "\x1b$B é \x01"',
])('reads valid UTF-8 as UTF-8, whatever it says or resembles: %j', async (text) => {
  expect(await readText(tempFile('a', text))).toBe(text);
});

it('reads any Unicode text that is saved as UTF-8', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (text) => decodeText(Buffer.from(text)) === text),
    { seed: 1, numRuns: 300 },
  );
});

it.each([
  ['UTF-8 whose first accent is cut by the end of a block', MEGABYTE - 1, 'é', 'utf8'],
  ['UTF-8 whose first accent comes late', MEGABYTE + 5, 'é', 'utf8'],
  ['Windows-1252 whose first accent comes late', MEGABYTE + 5, 'é', 'latin1'],
  ['a CRLF that is cut by the end of a block', MEGABYTE - 1, '\r\n', 'utf8'],
] as const)('streams %s', async (_name, at, piece, encoding) => {
  const text = `${'<meta charset=windows-1252>'.padEnd(at, 'x')}${piece} end`;
  const read = await streamed(tempFile('a', Buffer.from(text, encoding)));
  expect(read.slice(at)).toBe(`${piece.replace('\r', '')} end`);
});

it('refuses JSON in UTF-16 that has no mark and too few letters to be recognised', () => {
  const text = decodeText(Buffer.from('{"a":\n"café €"}', 'utf16le'));
  expect(() => parseJson(text, 'f')).toThrow('f, line 1: not valid JSON');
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
