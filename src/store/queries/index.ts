export { getReplayBundle, getReport, getReportJson } from '../reports/current-reports.js';
export { type Correction, listCorrections } from './corrections.js';
export {
  ALERTS,
  type AlertCount,
  countAlerts,
  type EventFilter,
  type EventRequest,
  listEvents,
  SERVER_ALERTS,
  type ServerEvent,
} from './events.js';
export { getHistory, type HistoryEntry } from './history.js';
export { listIndexable, listIndexableParts } from './indexable.js';
export { getLastSeenReport, type LastSeen, type LastSeenReport, withLastSeen } from './last-seen.js';
export {
  getSummary,
  LOOKUP_KINDS,
  type Lookup,
  type LookupResult,
  lookUpServers,
  MAX_MATCHES,
} from './lookup.js';
export { CursorError, DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, type Page, type PageRequest } from './paging.js';
export {
  listRegistryRows,
  type RegistryOffer,
  type RegistryRequest,
  type RegistryRow,
} from './registry-rows.js';
export { type FoundServer, type SearchRequest, type SearchResult, searchServers } from './search.js';
export { SORTS, type Sort } from './search-order.js';
export { FILTER_NAMES, type FilterName, failedFilters, type ServerFilter } from './server-filter.js';
export type { ServerSummary } from './server-summary.js';
export { getStats, type LastRun, ping, type Stats } from './stats.js';
export { getDeclaredDefinitions, getToolDefinitions } from './tool-definitions.js';
