import { describe, expect, it } from 'vitest';
import { readOverrides } from '../../../src/common/files/overrides-file.js';
import { OptOuts, readOptOuts } from '../../../src/pipeline/planning/opt-outs.js';
import { tempFile } from '../../support/files.js';

describe.each([
  ['no bytes', Buffer.alloc(0)],
  ['white space', Buffer.from(' \r\n\t\n')],
  ['a byte-order mark', Buffer.from('\ufeff')],
  ['a UTF-16 mark and a line break', Buffer.from('\ufeff\r\n', 'utf16le')],
])('a file of %s', (_name, bytes) => {
  it('cannot clear the opt-out list', async () => {
    await expect(readOptOuts(tempFile('list', bytes))).rejects.toThrow(/is empty; to clear .* # comment/);
  });

  it('cannot clear the overrides', async () => {
    await expect(readOverrides(tempFile('list', bytes))).rejects.toThrow('it is empty');
  });
});

it('reads a file with only a comment as an empty list', async () => {
  expect(await readOptOuts(tempFile('list', '# nobody\n'))).toEqual([]);
});

it.each([
  ['https://a.example/team', true],
  ['https://sub.a.example./TEAM/mcp?x', true],
  ['https://a.example/teams', false],
  ['https://a.example/', false],
  ['https://a.example/one/two/three', true],
  ['https://a.example:8443/one/two', false],
  ['http://a.example/one/two', true],
  ['https://b.example/any/path/at/all', true],
  ['https://notb.example/', false],
])('matches %s by host, port and path: %s', (url, expected) => {
  const entries = ['https://a.example/team/', 'a.example:443/one/two', 'a.example:80/one/two', 'b.example'];
  expect(new OptOuts(entries).hasUrl(url)).toBe(expected);
});
