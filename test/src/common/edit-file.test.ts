import {
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { editFile } from '../../../src/common/files/edit-file.js';
import { tempFile } from '../../support/files.js';

const append = (path) => editFile(path, async (save) => save(`${await readFile(path, 'utf8')}x`));

it('loses no edit, through a link or after a killed holder, and leaves no lock', async () => {
  const path = tempFile('file', '');
  symlinkSync(path, `${path}-link`);
  mkdirSync(`${path}.lock`);
  utimesSync(`${path}.lock`, 0, 0);
  await Promise.all([path, `${path}-link`].flatMap((name) => [append(name), append(name), append(name)]));
  expect(readFileSync(path, 'utf8')).toBe('xxxxxx');
  expect(readdirSync(dirname(path)).sort()).toEqual(['file', 'file-link']);
});

it("does not write once it has lost the lock, and leaves the new holder's alone", async () => {
  const path = tempFile('file', 'theirs');
  const stalled = editFile(path, (save) => {
    rmSync(`${path}.lock`, { recursive: true });
    mkdirSync(`${path}.lock`);
    return save('ours');
  });
  await expect(stalled).rejects.toThrow('another command took it over');
  expect(readFileSync(path, 'utf8')).toBe('theirs');
  expect(readdirSync(dirname(path))).toContain('file.lock');
});

it("does not take a user's file for an abandoned lock", async () => {
  const path = tempFile('file', '');
  writeFileSync(`${path}.lock`, 'mine');
  utimesSync(`${path}.lock`, 0, 0);
  await expect(append(path)).rejects.toThrow('move it');
  expect(readFileSync(`${path}.lock`, 'utf8')).toBe('mine');
});
