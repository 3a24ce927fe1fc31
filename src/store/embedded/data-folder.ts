import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import { SCHEMA_VERSION } from '../../../migrations/index.js';
import { messageOf } from '../../common/errors.js';
import { replaceFile } from '../../common/write-file.js';
import { StoreError } from '../errors.js';
import { newerStoreError } from '../migrate.js';

/** PGlite cannot open a folder that another minor version made. */
const ENGINE = 'pglite-0.6';
const MARKER = 'store.json';
const DRAFT_PREFIX = 'creating-';

const markerSchema = z.object({ engine: z.string(), schema: z.number() });

const CREATE_SCRIPT = `
  const [, library, folder] = process.argv;
  require(library).PGlite.create(folder).then((database) => database.close());`;

export function databaseFolder(dataDir: string): string {
  return join(dataDir, 'db');
}

export function hasDatabase(dataDir: string): boolean {
  return existsSync(join(databaseFolder(dataDir), 'PG_VERSION'));
}

/** The schema version that the folder declares. Read first, because merely opening the database writes to it. */
export async function declaredSchema(dataDir: string, location: string): Promise<number> {
  const marker = await readFile(join(dataDir, MARKER), 'utf8')
    .then((text) => markerSchema.parse(JSON.parse(text)))
    .catch(() => undefined);
  if (marker && (marker.engine !== ENGINE || marker.schema > SCHEMA_VERSION)) throw newerStoreError(location);
  return marker?.schema ?? 0;
}

export function declareSchema(dataDir: string): Promise<void> {
  return replaceFile(
    join(dataDir, MARKER),
    `${JSON.stringify({ engine: ENGINE, schema: SCHEMA_VERSION })}\n`,
  );
}

/** Makes an empty database in a process of its own, since that briefly takes three times a run's memory. */
export async function createDatabase(dataDir: string, location: string): Promise<void> {
  for (const name of await readdir(dataDir)) {
    if (name.startsWith(DRAFT_PREFIX))
      await rm(join(dataDir, name), { recursive: true }).catch(() => undefined);
  }
  const draft = join(dataDir, `${DRAFT_PREFIX}${process.pid}`);
  const library = createRequire(import.meta.url).resolve('@electric-sql/pglite');
  try {
    // Optimising WebAssembly that runs once only costs time and memory.
    await promisify(execFile)(process.execPath, ['--liftoff-only', '-e', CREATE_SCRIPT, library, draft]);
    await rename(draft, databaseFolder(dataDir));
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    const cause = /^\w*Error: .*$/m.exec(messageOf(error))?.[0] ?? messageOf(error).split('\n')[0];
    throw new StoreError(`cannot create a store in ${location}: ${cause}`, { cause: error });
  }
}
