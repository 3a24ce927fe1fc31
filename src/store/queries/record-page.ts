import { type Page, pageOf } from './paging.js';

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
