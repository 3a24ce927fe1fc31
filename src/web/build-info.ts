import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { SCHEMA_VERSION } from '../../migrations/index.js';
import { METHOD } from '../../scoring/method.js';
import { VERSION } from '../common/process/version.js';
import type { AppOptions } from './app-options.js';

/** The checkout, or `dist/` once built. */
const ROOT = fileURLToPath(new URL('../../', import.meta.url));

/** The version, commit, method and schema of this build. */
export function readBuildInfo(env: AppOptions['env'] = process.env, root = ROOT) {
  const commit = env.ASSAY_COMMIT?.trim() || builtCommit(root) || checkedOutCommit(root);
  return { version: VERSION, commit, method: METHOD, schema: SCHEMA_VERSION };
}

function builtCommit(root: string): string | null {
  try {
    const info: unknown = JSON.parse(readFileSync(join(root, 'build-info.json'), 'utf8'));
    return z.object({ commit: z.string() }).parse(info).commit;
  } catch {
    return null;
  }
}

function checkedOutCommit(root: string): string | null {
  // Git would otherwise answer for the project that we are installed in.
  if (!existsSync(join(root, '.git'))) return null;
  try {
    return execFileSync('git', ['rev-parse', 'HEAD'], { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trim();
  } catch {
    return null;
  }
}
