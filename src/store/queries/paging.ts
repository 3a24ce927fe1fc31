import { z } from 'zod';
import { InputError } from '../../common/errors.js';
import { storable } from '../bulk.js';

export const DEFAULT_PAGE_SIZE = 25;
export const MAX_PAGE_SIZE = 100;

export interface PageRequest {
  /** Default 25. */
  readonly limit?: number;
  /** The `nextCursor` of the page before. */
  readonly cursor?: string;
}

export interface Page<Item> {
  readonly items: Item[];
  /** `null` on the last page. */
  readonly nextCursor: string | null;
}

export class CursorError extends InputError {
  override readonly name: string = 'CursorError';

  constructor() {
    super('the cursor is not one that this list gave; start again without it');
  }
}

export const cursorId = z.int32().nonnegative();
export const cursorName = z.string().transform(storable);

/** The position that a cursor holds, or `undefined` for the first page. */
export function readCursor<Position>(schema: z.ZodType<Position>, cursor?: string): Position | undefined {
  if (!cursor) return undefined;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw new CursorError();
  }
}

/** @param rows One more than `limit`, if there are more. */
export function pageOf<Row>(
  rows: readonly Row[],
  limit: number,
  positionOf: (row: Row) => unknown,
): Page<Row> {
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return {
    items,
    nextCursor: last ? Buffer.from(JSON.stringify(positionOf(last))).toString('base64url') : null,
  };
}

/** A page of events or corrections, whose rows keep the rest of each `Item` as JSON in `detail`. */
export function recordPageOf<Item>(
  rows: readonly { id: number; at: Date; detail: string }[],
  limit: number,
): Page<Item> {
  const { items, nextCursor } = pageOf(rows, limit, ({ id }) => id);
  return {
    items: items.map(({ at, detail, ...row }) => ({ ...row, at: at.toISOString(), ...JSON.parse(detail) })),
    nextCursor,
  };
}
