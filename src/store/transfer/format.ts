import { z } from 'zod';
import type { Tables } from '../schema.js';

export const EXPORT_FORMAT = 'mcp-assay-export';

/** Every table that is exported, with its key, each after those that it refers to. */
export const EXPORTED_TABLES = {
  sources: ['id'],
  servers: ['id'],
  listings: ['server_id', 'source_id'],
  runs: ['id'],
  run_targets: ['run_id', 'server_id'],
  staged_results: ['run_id', 'server_id'],
  blobs: ['digest'],
  observations: ['server_id', 'run_id'],
  reports: ['server_id', 'run_id', 'revision'],
  current_reports: ['server_id'],
  events: ['id'],
  corrections: ['id'],
  settings: ['key'],
} as const satisfies { readonly [Table in keyof Tables]?: readonly (keyof Tables[Table])[] };

export type ExportedTable = keyof typeof EXPORTED_TABLES;
export const TABLE_NAMES = Object.keys(EXPORTED_TABLES) as ExportedTable[];

/** The first line. `schema` is the number of migrations that the rows fit. */
export const headerSchema = z.object({ format: z.literal(EXPORT_FORMAT), schema: z.int().positive() });

export const lineSchema = z.union([
  z.object({ table: z.string(), row: z.record(z.string(), z.unknown()) }),
  // The last line, without which the file was cut short.
  z.object({ end: z.literal(true), rows: z.int() }),
]);
