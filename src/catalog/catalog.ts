import type { JsonObject } from '../../json/values.js';
import type { Listing } from '../../scoring/observation/listing.js';
import type { Environment } from '../net/index.js';

export interface CatalogEntry {
  readonly listing: Listing;
  /** The row's server.json in today's spelling, without what the registry added to it. */
  readonly serverJson: JsonObject;
}

/** A row that could not be read. Both texts may quote the registry. */
export interface CatalogProblem {
  readonly where: string;
  readonly message: string;
  /** Whose row it was. A row without a name could be any server's, so the sync then delists none. */
  readonly name?: string;
}

export interface CatalogOptions {
  /** Asks a registry only for what changed after this time. A file is always read whole. */
  readonly updatedSince?: Date | string | undefined;
  readonly signal?: AbortSignal | undefined;
  /** An address or URL for `User-Agent`. */
  readonly contact?: string | undefined;
  /** Where the proxy variables are read. */
  readonly env?: Environment | undefined;
  readonly onProblem?: ((problem: CatalogProblem) => void) | undefined;
  /** Called before each wait for another try at a page. */
  readonly onRetry?: ((retry: { readonly cause: string; readonly waitMs: number }) => void) | undefined;
  /** The time allowed for one request. Default 30,000. */
  readonly timeoutMs?: number | undefined;
  /** The first wait between tries, which then doubles. Default 500. */
  readonly retryDelayMs?: number | undefined;
}

export interface Catalog {
  /** The same for every way of writing one source, and free of its password. */
  readonly id: string;
  readonly kind: 'api' | 'file';
  /**
   * The latest entry of each name, deleted ones too. Where a name comes again on a later page, the later
   * entry wins. It throws when the sync breaks off.
   */
  pages(): AsyncIterable<CatalogEntry[]>;
}

/** A row as its source gave it, or why it is not even JSON. */
export type SourceRow =
  { readonly where: string; readonly value: unknown } | { readonly where: string; readonly problem: string };

export interface SourcePage {
  readonly rows: readonly SourceRow[];
  /** Only changed rows were asked for, so a name's latest row may not be among them. */
  readonly changesOnly: boolean;
}
