import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const FOLDERS = ['json', 'classifier', 'scoring', 'registry', 'labeled-sets', 'src'];

it('gives no two exported types one name', () => {
  const filesByName = new Map();
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)),
  );
  for (const file of files.filter((name) => /\.tsx?$/.test(name))) {
    for (const [, name] of readFileSync(join(ROOT, file), 'utf8').matchAll(
      /^export (?:type|interface|class) (\w+)/gm,
    )) {
      filesByName.set(name, [...(filesByName.get(name) ?? []), file]);
    }
  }
  expect(filesByName.has('Report')).toBe(true);
  expect([...filesByName].filter(([, inFiles]) => inFiles.length > 1)).toEqual([]);
});
