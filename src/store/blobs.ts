import { digestText } from '../../scoring/digest.js';
import { anyOf, chunksOf } from './bulk.js';
import { StoreError } from './errors.js';
import type { Database } from './schema.js';

const BLOBS_AN_INSERT = 200;

/**
 * The content-addressed JSON values of one batch of servers. A blob is keyed by its exact text, key order
 * included, so that a replay reads just what was judged.
 */
export class Blobs {
  readonly #values = new Map<string, unknown>();
  readonly #digests = new WeakMap<object, string>();
  readonly #unsaved = new Map<string, string>();

  put(value: object | string): string {
    const known = typeof value === 'object' ? this.#digests.get(value) : undefined;
    if (known) return known;
    const body = JSON.stringify(value);
    const digest = digestText(body);
    if (!this.#values.has(digest)) this.#unsaved.set(digest, body);
    this.#remember(digest, value);
    return digest;
  }

  /** The value must have been put or loaded. Its type is the one that it was put with. */
  get<Value>(digest: string): Value {
    if (!this.#values.has(digest)) throw new StoreError(`the store is damaged: it lacks the blob ${digest}`);
    return this.#values.get(digest) as Value;
  }

  async load(db: Database, digests: Iterable<string>): Promise<void> {
    const wanted = [...new Set(digests)].filter((digest) => !this.#values.has(digest));
    if (wanted.length === 0) return;
    const rows = await db.selectFrom('blobs').selectAll().where('digest', '=', anyOf(wanted)).execute();
    for (const { digest, body } of rows) this.#remember(digest, JSON.parse(body));
  }

  /** Asks first which are stored: on most nights all are, and need not be sent. */
  async save(db: Database): Promise<void> {
    if (this.#unsaved.size === 0) return;
    const digests = [...this.#unsaved.keys()];
    const rows = await db.selectFrom('blobs').select('digest').where('digest', '=', anyOf(digests)).execute();
    const stored = new Set(rows.map(({ digest }) => digest));
    // In one order everywhere, so that two workers cannot deadlock on the same blobs.
    const missing = digests.filter((digest) => !stored.has(digest)).sort();
    for (const chunk of chunksOf(missing, BLOBS_AN_INSERT)) {
      await db
        .insertInto('blobs')
        .values(chunk.map((digest) => ({ digest, body: this.#unsaved.get(digest) ?? '' })))
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }

  #remember(digest: string, value: unknown): void {
    this.#values.set(digest, value);
    if (typeof value === 'object' && value !== null) this.#digests.set(value, digest);
  }
}
