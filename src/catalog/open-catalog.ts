import { resolve } from 'node:path';
import { apiPages } from './api-pages.js';
import type { Catalog, CatalogOptions } from './catalog.js';
import { filePages } from './file-pages.js';
import { latestEntries } from './latest-entries.js';
import { listUrlOf, withoutPassword } from './registry-url.js';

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
