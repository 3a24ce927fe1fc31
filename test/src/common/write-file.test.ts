import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { InputError } from '../../../src/common/errors.js';
import { replaceFile } from '../../../src/common/files/write-file.js';
import { tempDir, tempFile } from '../../support/files.js';

const modeOf = (path) => statSync(path).mode & 0o777;

it('makes the folder and sets the mode', async () => {
  const path = join(tempDir(), 'new', 'tokens.json');
  await replaceFile(path, 'text', 0o600);
  expect([readFileSync(path, 'utf8'), modeOf(path)]).toEqual(['text', 0o600]);
});

it('writes through a link, and keeps the permissions', async () => {
  const [path, link] = [tempFile('a', 'old'), join(tempDir(), 'link')];
  chmodSync(path, 0o640);
  symlinkSync(path, link);
  await replaceFile(link, 'new');
  expect([readFileSync(path, 'utf8'), modeOf(path), lstatSync(link).isSymbolicLink()]).toEqual([
    'new',
    0o640,
    true,
  ]);
});

it("leaves the old file whole when the content breaks off, and passes on the content's error", async () => {
  const path = tempFile('a', 'old');
  const failure = new Error('the store went away');
  async function* content() {
    yield 'half';
    throw failure;
  }
  await expect(replaceFile(path, content())).rejects.toBe(failure);
  expect([readFileSync(path, 'utf8'), readdirSync(dirname(path))]).toEqual(['old', ['a']]);
});

it('lets one of two writers at once win whole', async () => {
  const path = tempFile('a', 'old');
  await Promise.all([replaceFile(path, 'a longer text'), replaceFile(path, 'short')]);
  expect(['a longer text', 'short']).toContain(readFileSync(path, 'utf8'));
});

it('names why it cannot write', async () => {
  const attempt = replaceFile(tempDir(), 'text');
  await expect(attempt).rejects.toThrow(InputError);
  await expect(attempt).rejects.toThrow(/cannot write .*: it is a folder, not a file/);
});
