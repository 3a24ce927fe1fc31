import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

function has(...programs) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const missing = programs.filter(
    (name) => !['/', ...folders].some((folder) => existsSync(join(folder, name))),
  );
  if (missing.length > 0 && process.env.ASSAY_REQUIRE_ALL) throw new Error(`${missing} is not installed`);
  return missing.length === 0;
}

/** For `describe.skipIf`. Under ASSAY_REQUIRE_ALL, a machine without the programs fails instead. */
export const hasUv = has('uv', '/usr/bin/python3');
export const hasImageTools = has('skopeo', 'umoci');
