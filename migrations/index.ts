import type { Migration } from 'kysely';
import * as initial from './0001-initial.js';
import * as search from './0002-search.js';
import * as publishedReport from './0003-published-report.js';
import * as readListingsAgain from './0004-read-listings-again.js';
import * as packages from './0005-packages.js';
import * as endpointResults from './0006-endpoint-results.js';
import * as toolSearch from './0007-tool-search.js';
import * as renewals from './0008-renewals.js';
import * as alertGains from './0009-alert-gains.js';

/** Forward only. A released migration is never edited: users' stores have already run it. */
export const MIGRATIONS: Readonly<Record<string, Migration>> = {
  '0001-initial': initial,
  '0002-search': search,
  '0003-published-report': publishedReport,
  '0004-read-listings-again': readListingsAgain,
  '0005-packages': packages,
  '0006-endpoint-results': endpointResults,
  '0007-tool-search': toolSearch,
  '0008-renewals': renewals,
  '0009-alert-gains': alertGains,
};

export const SCHEMA_VERSION = Object.keys(MIGRATIONS).length;
