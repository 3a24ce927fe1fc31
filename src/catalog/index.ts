import { resolve } from 'node:path';
import type { Listing } from '../../scoring/observation/listing.js';
import { InputError } from '../common/errors.js';
import { apiPages } from './api-pages.js';
import type { Catalog, CatalogOptions, CatalogProblem } from './catalog.js';
import { filePages } from './file-pages.js';
import { latestEntries } from './latest-entries.js';
import { listUrlOf, withoutPassword } from './registry-url.js';

export type { Catalog, CatalogEntry, CatalogOptions, CatalogProblem } from './catalog.js';
export { OFFICIAL_REGISTRY } from './registry-url.js';
export { OFFICIAL_META } from './server-json.js';

const HAS_SCHEME = /^[a-z][a-z\d+.-]+:\/\//i;

/** Opens a registry's URL or a file of its rows. Nothing is read until `pages()` is. */
export function openCatalog(source: string, options: CatalogOptions = {}): Catalog {
  const { onProblem, signal } = options;
  if (!HAS_SCHEME.test(source)) {
    return {
      id: resolve(source),
      kind: 'file',
      pages: () => latestEntries(filePages(source, signal), onProblem),
    };
  }
  const url = listUrlOf(source);
  return {
    id: withoutPassword(url).href,
    kind: 'api',
    pages: () => latestEntries(apiPages(url, options), onProblem),
  };
}

/** Reads one server's listing: a bare server.json, a registry row, or a reply that holds its versions. */
export async function readListingFile(path: string): Promise<Listing> {
  const refuse = ({ where, message }: CatalogProblem) => {
    throw new InputError(`${where}: ${message}`);
  };
  let found: Listing | undefined;
  for await (const entries of latestEntries(filePages(path), refuse)) {
    for (const { listing } of entries) {
      if (found && found.name !== listing.name) throw new InputError(`${path} lists more than one server`);
      found = listing;
    }
  }
  if (!found) throw new InputError(`${path} lists no servers`);
  return found;
}
