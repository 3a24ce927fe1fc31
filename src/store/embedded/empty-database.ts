import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import { createTar, parseTar } from 'nanotar';

/** The build writes it, with the tables in place. Unpacking it takes a tenth of the time that making a database does. */
const ARCHIVE = fileURLToPath(new URL('./empty-database.tar.gz', import.meta.url));

const INITIALISE_SCRIPT = `
  const [, library, folder] = process.argv;
  require(library).PGlite.create(folder).then((database) => database.close());`;

/** Puts a database with no rows into `folder`, which must not exist. */
export async function writeEmptyDatabase(folder: string, archive = ARCHIVE): Promise<void> {
  if (!existsSync(archive)) return initialise(folder);
  mkdirSync(folder, { mode: 0o700 });
  for (const { name, type, data = '' } of parseTar(gunzipSync(readFileSync(archive)))) {
    if (type === 'directory') mkdirSync(join(folder, name), { recursive: true });
    else writeFileSync(join(folder, name), data);
  }
}

export function archiveDatabase(folder: string, archive = ARCHIVE): void {
  const entries = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .sort()
    .map((name) => ({
      name: name.replaceAll(sep, '/'),
      data: statSync(join(folder, name)).isFile() ? readFileSync(join(folder, name)) : undefined,
    }));
  writeFileSync(archive, gzipSync(createTar(entries)));
}

/** In a process of its own, since it briefly takes three times a run's memory. */
async function initialise(folder: string): Promise<void> {
  const library = createRequire(import.meta.url).resolve('@electric-sql/pglite');
  // Optimising WebAssembly that runs once only costs time and memory.
  await promisify(execFile)(process.execPath, ['--liftoff-only', '-e', INITIALISE_SCRIPT, library, folder]);
}
