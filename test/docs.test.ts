import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { PACKAGE_ROOT } from '../registry/check.js';
import { COMMAND_GROUPS } from '../src/cli/command-table.js';
import * as library from '../src/index.js';
import { runCli } from './support/cli.js';

const filesIn = (folder) => readdirSync(join(PACKAGE_ROOT, folder));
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

it('lists every page in the README', () => {
  expect(DOCS.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

it('names only functions that the library exports', () => {
  const named = read('docs/library.md').match(/(?<=`)[a-z]\w+(?=`)/g);
  expect(Object.keys(library)).toEqual(expect.arrayContaining(named));
});

it("gives the classifier's published figures", () => {
  const { heldOut } = JSON.parse(read('labeled-sets/evaluation.json'));
  for (const { label, precision, recall } of heldOut.labels) {
    const row = read('docs/classifier.md').match(new RegExp(`^\\| \`${label}\` +\\| \\d.*`, 'm'))[0];
    expect(row.match(/[\d.]+(?= \()/g)).toEqual([precision.value.toFixed(2), recall.value.toFixed(2)]);
  }
});
