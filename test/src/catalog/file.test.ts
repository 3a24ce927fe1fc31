import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readListingFile } from '../../../src/catalog/index.js';
import { RowSplitter } from '../../../src/catalog/row-splitter.js';
import { InputError } from '../../../src/common/errors.js';
import { tempDir, tempFile } from '../../support/files.js';
import { registryRow } from '../../support/mock-registry.js';
import { jsonLines, sync, syncFile } from './sync.js';

const DESCRIPTION = 'Café {"servers": [ // \\ ]}';
const NAMES = ['com.example/a', 'com.example/b', 'com.example/c'];
const ROWS = NAMES.map((name) =>
  registryRow(name, { description: DESCRIPTION, url: 'https://example.com/mcp' }),
);
const [A, B, C] = ROWS.map((row) => JSON.stringify(row));
const reply = (servers) => ({ servers, metadata: { count: servers.length } });
const pretty = (value) => JSON.stringify(value, null, 2);

const LAYOUTS = {
  'JSON lines': jsonLines(ROWS),
  'blank lines and comments': `# saved\n\n${A}\n  \n// it's {odd\n${B},\n/* last */ ${C}`,
  'an array': JSON.stringify(ROWS),
  'an indented array': pretty(ROWS),
  'an array with no indents': pretty(ROWS).replace(/^ +/gm, ''),
  'an array with a row a line': `[\n${A},\n${B},\n${C},\n]\n`,
  'rows broken before each object': jsonLines(ROWS).replace(/([:[])\{/g, '$1\n{'),
  'a reply': JSON.stringify(reply(ROWS)),
  'a reply with its metadata first': pretty({ metadata: { name: 'x' }, servers: ROWS }),
  'a reply a line': jsonLines([reply(ROWS.slice(0, 2)), reply(ROWS.slice(2))]),
  'an array of replies': pretty([reply(ROWS.slice(0, 2)), reply(ROWS.slice(2))]),
  'indented rows one after another': ROWS.map(pretty).join('\n'),
};

describe.each(Object.entries(LAYOUTS))('%s', (_layout, text) => {
  it('reads the same however it was saved', async () => {
    const crlf = text.replaceAll('\n', '\r\n');
    const utf16 = Buffer.from(`\uFEFF${crlf}`, 'utf16le');
    for (const saved of [
      text,
      `\uFEFF${crlf}`,
      utf16,
      Buffer.from(utf16).swap16(),
      Buffer.from(text, 'latin1'),
    ]) {
      const { entries, problems } = await syncFile(saved);
      expect(problems).toEqual([]);
      expect(entries.map(({ serverJson }) => serverJson)).toEqual(ROWS.map(({ server }) => server));
    }
  });

  it('splits the same wherever its pieces end', () => {
    const split = (size) => {
      const splitter = new RowSplitter();
      const pieces = text.match(new RegExp(`[^]{1,${size}}`, 'g'));
      return [...pieces, undefined].flatMap((piece) => [...splitter.split(piece)]);
    };
    for (const size of [1, 7, 100]) expect(split(size)).toEqual(split(text.length));
  });
});

describe('a damaged file', () => {
  it('loses only the broken line, wherever that line is cut', async () => {
    const property = fc.asyncProperty(fc.integer({ min: 1, max: B.length - 1 }), async (length) => {
      const { names, problems } = await syncFile(`${A}\n${B.slice(0, length)}\n${C}\n`);
      expect(names).toEqual([NAMES[0], NAMES[2]]);
      expect(problems).toEqual([{ where: expect.stringMatching(/line 2$/), message: expect.any(String) }]);
    });
    await fc.assert(property, { numRuns: 60, examples: [[1]] });
  });

  it.each([
    `not json\n${A}\n42\n${C}`,
    `[null, ${A}, "x, y", ${C}]`,
    `[\n  {"server": oops},\n  ${A},\n  {"server": {"name": "x",\n  ${C}\n]`,
  ])('loses no row to its neighbours (%#)', async (text) => {
    const { names, problems } = await syncFile(text);
    expect(names).toEqual([NAMES[0], NAMES[2]]);
    expect(problems).toHaveLength(2);
  });

  it.each([
    `${A}\n${B.slice(0, 80)}`,
    `[${A},${B.slice(0, 80)}`,
    `[${A},`,
    `[${A}`,
    `{"servers":[${A}],"meta`,
  ])('has a problem without a name when it is cut off (%#)', async (text) => {
    const { names, problems } = await syncFile(text);
    expect(names).toEqual([NAMES[0]]);
    expect(problems.at(-1)).toEqual({ where: expect.any(String), message: expect.any(String) });
  });

  it.each([
    ['', /lists no servers/],
    ['\uFEFF\r\n', /lists no servers/],
    ['{"servers":[]}', /lists no servers/],
    ['name,url\na,b\n', /line 1: not valid JSON/],
    ['{"tools":[]}', /line 1: the row has no server name/],
    [Buffer.from([0x1f, 0x8b, 8, 0, 0xfe, 0x80]), /no server could be read/],
  ])('is refused when it holds no server (%#)', async (content, message) => {
    const error = await syncFile(content).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });
});

it('names a file that is missing, or is a folder', async () => {
  await expect(sync(`${tempDir()}/absent.json`)).rejects.toThrow(/absent\.json: no such file/);
  await expect(sync(tempDir())).rejects.toThrow(/it is a folder/);
});

it('keeps characters whole across the pieces of a large file', async () => {
  const description = '語😀'.repeat(3000);
  const rows = Array.from({ length: 120 }, (_, n) => registryRow(`com.example/s${n}`, { description }));
  const { listings } = await syncFile(rows);
  expect(listings.filter((listing) => listing.description === description)).toHaveLength(120);
});

describe('readListingFile', () => {
  it.each([ROWS[0], ROWS[0].server, pretty(ROWS[0].server)])(
    'takes a row or a server.json (%#)',
    async (content) => {
      const listing = await readListingFile(tempFile('server.json', content));
      expect(listing).toMatchObject({
        name: NAMES[0],
        status: 'active',
        remotes: [{ url: 'https://example.com/mcp' }],
      });
    },
  );

  it.each([
    [ROWS, /more than one server/],
    ['{\n  "name": "a/b",\n  "title" "x"\n}', /line 3: not valid JSON/],
  ])('says what is wrong with anything else (%#)', async (content, message) => {
    await expect(readListingFile(tempFile('server.json', content))).rejects.toThrow(message);
  });
});
