import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A folder that takes seconds to make, made once by `fill(folder)` and kept until the next clean install. */
export async function cachedFolder(name, fill) {
  const folder = fileURLToPath(new URL(`../../node_modules/.cache/mcp-assay/${name}`, import.meta.url));
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${process.pid}`;
  mkdirSync(draft, { recursive: true });
  await fill(draft);
  if (existsSync(folder)) rmSync(draft, { recursive: true });
  else renameSync(draft, folder);
  return folder;
}
