import { sql } from 'kysely';
import { digestText } from '../../scoring/digest.js';
import { anyOf, chunksOf, PAGE_BYTES } from './bulk.js';
import { StoreError } from './errors.js';
import type { Database } from './schema.js';

const BLOBS_AN_INSERT = 200;

export interface BlobRow {
  readonly digest: string;
  readonly body: string;
}

/**
 * The content-addressed JSON values of one batch of servers. A blob is keyed by its exact text, key order
 * included, so that a replay reads just what was judged.
 */
export class Blobs {
  readonly #values = new Map<string, unknown>();
  readonly #digests = new WeakMap<object, string>();
  readonly #unsaved: BlobRow[] = [];

  /** Those that were put and not loaded. The store may have them already. */
  get unsaved(): readonly BlobRow[] {
    return this.#unsaved;
  }

  put(value: object | string): string {
    const known = typeof value === 'object' ? this.#digests.get(value) : undefined;
    if (known) return known;
    const body = JSON.stringify(value);
    const digest = digestText(body);
    if (!this.#values.has(digest)) this.#unsaved.push({ digest, body });
    this.#remember(digest, value);
    return digest;
  }

  /** For JSON with line breaks between its tokens, which are no part of its digest. It can't be got again. */
  putLines(body: string): string {
    const digest = digestText(body.replaceAll('\n', ''));
    if (!this.#values.has(digest)) this.#unsaved.push({ digest, body });
    return digest;
  }

  /** The value must have been put or loaded. Its type is the one that it was put with. */
  get<Value>(digest: string): Value {
    if (!this.#values.has(digest)) throw new StoreError(`the store is damaged: it lacks the blob ${digest}`);
    return this.#values.get(digest) as Value;
  }

  load(db: Database, digests: Iterable<string>): Promise<void> {
    return this.loadWith((wanted) => readBlobs(db, wanted), digests);
  }

  /** For the judge, which has no connection of its own. */
  async loadWith(read: (digests: string[]) => Promise<BlobRow[]>, digests: Iterable<string>): Promise<void> {
    const wanted = [...new Set(digests)].filter((digest) => !this.#values.has(digest));
    if (wanted.length === 0) return;
    for (const { digest, body } of await read(wanted)) this.#remember(digest, JSON.parse(body));
  }

  #remember(digest: string, value: unknown): void {
    this.#values.set(digest, value);
    if (typeof value === 'object' && value !== null) this.#digests.set(value, digest);
  }
}

export function readBlobs(db: Database, digests: readonly string[]): Promise<BlobRow[]> {
  return db.selectFrom('blobs').selectAll().where('digest', '=', anyOf(digests)).execute();
}

/** Cuts `items` into parts that each fit in `PAGE_BYTES`, counting their own bytes and the blobs they need. */
export async function splitByBytes<Item>(
  db: Database,
  items: readonly Item[],
  needsOf: (item: Item) => { readonly bytes?: number; readonly digests: readonly string[] },
): Promise<Item[][]> {
  const needs = items.map((item) => ({ item, ...needsOf(item) }));
  const sizes = await blobSizes(db, items.length > 1 ? needs.flatMap(({ digests }) => digests) : []);
  const parts: Item[][] = [];
  let total = Number.POSITIVE_INFINITY;
  for (const { item, bytes = 0, digests } of needs) {
    const size = [...new Set(digests)].reduce((sum, digest) => sum + (sizes.get(digest) ?? 0), bytes);
    total += size;
    if (total > PAGE_BYTES) {
      parts.push([]);
      total = size;
    }
    parts.at(-1)?.push(item);
  }
  return parts;
}

async function blobSizes(db: Database, digests: readonly string[]): Promise<Map<string, number>> {
  if (digests.length === 0) return new Map();
  const rows = await db
    .selectFrom('blobs')
    .select(['digest', sql<number>`octet_length(body)`.as('bytes')])
    .where('digest', '=', anyOf(digests))
    .execute();
  return new Map(rows.map(({ digest, bytes }) => [digest, bytes]));
}

/** Asks first which are stored: on most nights all are, and need not be sent. */
export async function saveBlobs(db: Database, blobs: readonly BlobRow[]): Promise<void> {
  if (blobs.length === 0) return;
  const digests = blobs.map(({ digest }) => digest);
  const rows = await db.selectFrom('blobs').select('digest').where('digest', '=', anyOf(digests)).execute();
  const stored = new Set(rows.map(({ digest }) => digest));
  // In one order everywhere, so that two workers cannot deadlock on the same blobs.
  const missing = blobs
    .filter(({ digest }) => !stored.has(digest))
    .sort((one, other) => (one.digest < other.digest ? -1 : 1));
  for (const chunk of chunksOf(missing, BLOBS_AN_INSERT)) {
    await db
      .insertInto('blobs')
      .values(chunk)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
