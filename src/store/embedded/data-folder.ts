import { existsSync } from 'node:fs';
import { readdir, readFile, rename, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { SCHEMA_VERSION } from '../../../migrations/index.js';
import { codeOf, messageOf } from '../../common/errors.js';
import { replaceFile } from '../../common/files/write-file.js';
import { MEBIBYTE } from '../../common/units.js';
import { StoreError } from '../errors.js';
import { newerStoreError } from '../migrate.js';
import { writeEmptyDatabase } from './empty-database.js';

/** PGlite cannot open a folder that another minor version made, so a release that changes it must carry the old one too. */
const ENGINE = 'pglite-0.6';
const MARKER = 'store.json';
const DRAFT_PREFIX = 'creating-';

/** PostgreSQL writes its log in files of this size. */
const MIN_FREE_BYTES = 16 * MEBIBYTE;

const markerSchema = z.object({ engine: z.string(), schema: z.number() });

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

/** Makes an empty database under another name first, so that a killed process leaves no half of one. */
export async function createDatabase(dataDir: string, location: string): Promise<void> {
  for (const name of await readdir(dataDir)) {
    if (name.startsWith(DRAFT_PREFIX))
      await rm(join(dataDir, name), { recursive: true }).catch(() => undefined);
  }
  const draft = join(dataDir, `${DRAFT_PREFIX}${process.pid}`);
  try {
    await writeEmptyDatabase(draft);
    await rename(draft, databaseFolder(dataDir));
  } catch (error) {
    const isFull = codeOf(error) === 'ENOSPC' || (await isDiskFull(dataDir));
    await rm(draft, { recursive: true, force: true });
    if (isFull) throw diskFullError(location, error);
    const cause = /^\w*Error: .*$/m.exec(messageOf(error))?.[0] ?? messageOf(error).split('\n')[0];
    throw new StoreError(`cannot create a store in ${location}: ${cause}`, { cause: error });
  }
}

/** PGlite does not say why it failed to start, so after a failure we look at the disk. */
export function isDiskFull(folder: string): Promise<boolean> {
  return statfs(folder).then(
    ({ bavail, bsize, files, ffree }) => bavail * bsize < MIN_FREE_BYTES || (files > 0 && ffree === 0),
    () => false,
  );
}

export function diskFullError(location: string, cause: unknown): StoreError {
  return new StoreError(`cannot open the store in ${location}: the disk is full`, { cause });
}
