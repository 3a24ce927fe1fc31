import type { Database } from './schema.js';

/** An open store. Pass it to the functions that read and write it, and close it when done. */
export interface Store {
  readonly kind: 'embedded' | 'postgres';
  /** The folder, or the database's address without its password. */
  readonly location: string;
  /** PostgreSQL only. It may hold a password: show `location` instead. */
  readonly databaseUrl?: string;
  /** For this folder's own modules; the tables are no part of the library's contract. */
  readonly db: Database;
  /** Does `work` as the only run, rescoring or import, or refuses if another is under way. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

export interface StoreOptions {
  /** The embedded store's folder; `.assay` by default. Ignored when `databaseUrl` is given. */
  readonly dataDir?: string;
  readonly databaseUrl?: string;
  /** Default `write`. */
  readonly access?: Access;
}

/** Only `write` creates a store. `read` works beside the process that has an embedded one open. */
export type Access = 'read' | 'update' | 'write';
