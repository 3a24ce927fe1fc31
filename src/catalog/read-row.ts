import { isObject, type JsonObject, nestsDeeperThan } from '../../json/values.js';
import { MEBIBYTE } from '../common/units.js';
import type { CatalogEntry } from './catalog.js';
import { registryStateOf, serverOf, splitRow } from './server-json.js';
import { toListing } from './to-listing.js';

export const MAX_NAME_LENGTH = 255;
export const MAX_ROW_BYTES = MEBIBYTE;
export const MAX_ROW_DEPTH = 64;

export interface GoodRow {
  readonly entry: CatalogEntry;
  /** `undefined` when the row does not say. */
  readonly isLatest: boolean | undefined;
}

export interface BadRow {
  readonly problem: string;
  readonly name?: string;
  readonly isLatest?: boolean | undefined;
}

/** Reads a registry row of any age, or a bare server.json. It never throws. */
export function readRow(row: unknown): GoodRow | BadRow {
  if (!isObject(row)) return { problem: 'the row is not a JSON object' };
  const { name } = serverOf(row);
  if (typeof name !== 'string' || name.trim() === '') return { problem: 'the row has no server name' };
  if (name.length > MAX_NAME_LENGTH)
    return { problem: `the name is over ${MAX_NAME_LENGTH} characters long` };
  if (/[\p{Cc}\p{Cs}]/u.test(name))
    return { problem: 'the name holds a control character or broken Unicode' };

  const problem = sizeProblem(row);
  if (problem) return { problem, name, isLatest: latestFlag(registryStateOf(row)) };
  const split = splitRow(row);
  return {
    entry: { listing: toListing(name, split), serverJson: split.serverJson },
    isLatest: latestFlag(split.state),
  };
}

function sizeProblem(row: JsonObject): string | undefined {
  if (nestsDeeperThan(row, MAX_ROW_DEPTH)) return `the row is nested more than ${MAX_ROW_DEPTH} deep`;
  return Buffer.byteLength(JSON.stringify(row)) > MAX_ROW_BYTES ? 'the row is over 1 MB' : undefined;
}

function latestFlag(state: JsonObject): boolean | undefined {
  const flag = state.isLatest ?? state.is_latest;
  return typeof flag === 'boolean' ? flag : undefined;
}

/** Whether a row has a name, yet does not say if it is that name's latest. */
export function lacksLatestFlag(row: unknown): boolean {
  const read = readRow(row);
  return 'entry' in read && read.isLatest === undefined;
}
