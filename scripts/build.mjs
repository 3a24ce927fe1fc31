// Compiles the package into dist/. Types are checked apart, by `npm run typecheck`, so installing stays quick.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundleCli } from './bundle-cli.mjs';

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

function currentCommit() {
  try {
    return execFileSync('git', ['rev-parse', 'HEAD'], { encoding: 'utf8', stdio: 'pipe' }).trim();
  } catch {
    return null;
  }
}

async function archiveEmptyDatabase() {
  const { archiveDatabase } = await import('../dist/src/store/embedded/empty-database.js');
  const { openStore } = await import('../dist/src/store/open-store.js');
  const scratch = mkdtempSync(join(tmpdir(), 'assay-build-'));
  try {
    await (await openStore({ dataDir: scratch })).close();
    archiveDatabase(join(scratch, 'db'));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, [tsc, '-p', 'tsconfig.build.json', '--noCheck'], { stdio: 'inherit' });
await Promise.all([bundleCli(), archiveEmptyDatabase()]);
const commit = process.env.ASSAY_COMMIT || currentCommit();
writeFileSync('dist/build-info.json', `${JSON.stringify({ commit })}\n`);
