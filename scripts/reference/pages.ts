import { CENSUS_PAGES } from './census.js';
import { CHOOSING_PAGES } from './choosing.js';
import { GUARDING_PAGES } from './guarding.js';
import { PUBLISHING_PAGES } from './publishing.js';

/** The pages of the manual that are made from the code, by path. A test fails while one is stale. */
export const REFERENCE_PAGES = { ...CENSUS_PAGES, ...CHOOSING_PAGES, ...GUARDING_PAGES, ...PUBLISHING_PAGES };
