export type { Catalog, CatalogEntry, CatalogOptions, CatalogProblem } from './catalog.js';
export { readListingFile } from './listing-file.js';
export { openCatalog } from './open-catalog.js';
export { OFFICIAL_REGISTRY } from './registry-url.js';
export { OFFICIAL_META } from './server-json.js';
