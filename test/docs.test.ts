import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, it } from 'vitest';
import { PACKAGE_ROOT } from '../registry/check.js';
import { REFERENCE_PAGES } from '../scripts/reference/pages.js';
import { COMMAND_GROUPS } from '../src/cli/command-table.js';
import * as library from '../src/index.js';
import { runCli } from './support/cli.js';

const filesIn = (folder) => readdirSync(join(PACKAGE_ROOT, folder), { recursive: true });
const read = (path) => readFileSync(join(PACKAGE_ROOT, path), 'utf8');
const DOCS = filesIn('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const PAGES = ['README.md', 'examples/README.md', 'labeled-sets/README.md', ...DOCS];
const COMMANDS = Object.values(COMMAND_GROUPS).flatMap(Object.keys);

it('has a file for each command, and no other', () => {
  expect(filesIn('src/cli/commands').sort()).toEqual(COMMANDS.map((name) => `${name}.ts`).sort());
});

it.for(COMMANDS)('assay %s has examples in its help, and each flag that the docs give it', async (name) => {
  const { stdout } = await runCli([name, '--help']);
  expect(stdout).toContain('Examples:');
  const uses = PAGES.flatMap((page) => read(page).match(new RegExp(`assay ${name} [^\`#|\\n]*`, 'g')) ?? []);
  const flags = uses.flatMap((use) => use.split(' -- ')[0].match(/(?<= )--[a-z-]+/g) ?? []);
  expect(flags.filter((flag) => !stdout.includes(flag))).toEqual([]);
});

it.for(PAGES)('%s links only to what is there', (page) => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, file, anchor]) => {
      const path = file ? join(dirname(page), file) : page;
      return !existsSync(join(PACKAGE_ROOT, path)) || (anchor && !anchorsOf(path).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

it('links each page from the first page of its part, and each part from the README', () => {
  const isLinked = (page) => {
    const parent = page.endsWith('/README.md') || dirname(page) === 'docs' ? '.' : dirname(page);
    return read(join(parent, 'README.md')).includes(`](${relative(parent, page)})`);
  };
  expect(DOCS.filter((page) => !isLinked(page))).toEqual([]);
});

it.for(Object.keys(REFERENCE_PAGES))('%s is what `npm run reference` writes', (page) => {
  expect(read(page)).toBe(REFERENCE_PAGES[page]);
});

it('names only functions that the library exports', () => {
  const named = read('docs/developing/library.md').match(/(?<=`)[a-z]\w+(?=`)/g);
  expect(Object.keys(library)).toEqual(expect.arrayContaining(named));
});

it("gives the classifier's published figures", () => {
  const { heldOut } = JSON.parse(read('labeled-sets/evaluation.json'));
  for (const { label, precision, recall, f1 } of heldOut.labels) {
    const row = read('docs/choosing/accuracy.md').match(new RegExp(`^\\| \`${label}\` +\\| \\d.*`, 'm'))[0];
    expect(row.match(/[\d.]+(?= \()/g)).toEqual([precision, recall, f1].map(({ value }) => value.toFixed(2)));
  }
});
