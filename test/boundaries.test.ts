import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { tempDir } from './support/files.js';

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

const REFUSED = [
  ['src/audit/sideways.ts', 'src/contracts/target.ts'],
  ['src/store/sideways.ts', 'src/probes/target.ts'],
  ['src/net/upwards.ts', 'src/mcp/target.ts'],
  ['src/gate/reversed-exception.ts', 'src/proxy/target.ts'],
  ['src/proxy/past-the-exception.ts', 'src/gate/target.ts'],
  ['src/cli/unlisted-folder.ts', 'src/unlisted/target.ts'],
  ['labeled-sets/upwards.ts', 'src/common/target.ts'],
  ['json/upwards.ts', 'classifier/target.ts'],
];
const ALLOWED = [
  ['src/proxy/exception.ts', 'src/gate/index.ts'],
  ['src/web/downwards.ts', 'labeled-sets/target.ts'],
];

it('refuses imports that go up or sideways, even of a type alone', () => {
  const root = tempDir();
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  write('tsconfig.json', '{}');
  for (const [from, to] of [...REFUSED, ...ALLOWED]) {
    write(to, 'export type Target = 1;');
    write(from, `import type { Target } from '${relative(dirname(from), to).replace(/ts$/, 'js')}';`);
  }
  const options = ['--config', inProject('.dependency-cruiser.cjs'), '--output-type', 'json'];
  const { stdout } = spawnSync(inProject('node_modules/.bin/depcruise'), [...options, '.'], {
    cwd: root,
    encoding: 'utf8',
  });
  const errors = JSON.parse(stdout).summary.violations.filter(({ rule }) => rule.severity === 'error');
  expect(errors.map(({ from, to }) => [from, to]).sort()).toEqual(REFUSED.toSorted());
});
