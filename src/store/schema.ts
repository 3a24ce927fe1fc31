import type { Generated, Kysely } from 'kysely';
import type { Capability, Risk } from '../../classifier/types.js';
import type { Gain } from '../../scoring/diff/gains.js';
import type { PackageOutcome } from '../../scoring/observation/package.js';
import type { Band, Status } from '../../scoring/report.js';
import type { EndpointResult } from './reports/endpoint-results.js';

export type RunState = 'running' | 'published' | 'held' | 'abandoned';

/** What publishing does with a result. */
export type Disposition = 'replace' | 'mark_stale' | 'keep';

export interface SourceTable {
  id: Generated<number>;
  /** The registry's URL, or the file's absolute path. */
  locator: string;
  /** The next incremental sync asks for what was updated since. */
  synced_through: Date | null;
  full_sync_at: Date | null;
}

export interface ServerTable {
  id: Generated<number>;
  name: string;
}

export interface ListingTable {
  server_id: number;
  source_id: number;
  digest: string;
  listing: string;
  server_json: string;
  delisted_at: Date | null;
}

export interface RunTable {
  id: Generated<number>;
  source_id: number;
  state: RunState;
  /** JSON of the options that choose the servers. An unfinished run with the same scope is resumed. */
  scope: string;
  started_at: Date;
  finished_at: Date | null;
  summary: string | null;
  /** Retention has been through its observations. */
  thinned: Generated<boolean>;
}

/** The servers that an unfinished run has to observe. */
export interface RunTargetTable {
  run_id: number;
  server_id: number;
  host: string;
  remotes: string;
  failed_once: Generated<boolean>;
  /** The type of each of its packages, when the run has to deal with them. */
  package_types: Generated<string[]>;
  /** JSON of what has been found so far, while the server waits for its packages. */
  unjudged: string | null;
  /** A package of `unjudged` could not be installed. Whose fault that was is decided when all have been tried. */
  install_failed: Generated<boolean>;
}

/** An unfinished run's results, waiting to be published. */
export interface StagedResultTable {
  run_id: number;
  server_id: number;
  disposition: Disposition;
  status: Status;
  reason: string | null;
  band: Band | null;
  tools_listed: boolean;
  attempted_at: Date;
  set_aside: string | null;
  /** These three are about its remotes alone. */
  was_up: boolean;
  failed: boolean;
  remote_status: Status | null;
  package_outcomes: PackageOutcome[] | null;
  current_row: CurrentReportTable | null;
  /** In place of `current_row` for an unchanged server: the run whose published row stays, and its new memory. */
  renews_run_id: number | null;
  renewed_memory: string | null;
  events: Omit<EventTable, 'id'>[] | null;
  corrections: Omit<CorrectionTable, 'id'>[] | null;
}

export interface BlobTable {
  digest: string;
  body: string;
}

export interface ObservationTable {
  server_id: number;
  run_id: number;
  observed_at: Date;
  /** Why it moved no published score: `throttled`, or a fault of ours. */
  set_aside: string | null;
  /** The blob that holds what an unchanged server repeats; `nightly` holds the rest. */
  digest: string;
  nightly: string;
}

export interface ReportTable {
  server_id: number;
  run_id: number;
  /** 0 as first published; each rescoring adds one. */
  revision: number;
  method: string;
  status: Status;
  score: number | null;
  ceiling: number | null;
  coverage: number | null;
  risk: Risk;
  digest: string;
  nightly: string;
}

/** One row a server: which report is published, with what searching and ranking need of it. */
export interface CurrentReportTable {
  server_id: number;
  name: string;
  run_id: number;
  revision: number;
  observed_at: Date;
  title: string | null;
  description: string | null;
  status: Status;
  reason: string | null;
  score: number | null;
  ceiling: number | null;
  coverage: number | null;
  band: Band | null;
  risk: Risk;
  tool_count: number | null;
  /** `null` when no tool list was seen. */
  capabilities: Capability[] | null;
  findings: string[];
  /** As `endpointKey` and `packageKeys` spell them. */
  urls: string[];
  packages: string[];
  package_count: number | null;
  /** `null` when its packages were not looked at. */
  package_outcomes: PackageOutcome[] | null;
  /** The tools were seen on every package, and every remote that is not dead, so an absent capability is lacked. */
  tools_complete: boolean;
  endpoints: EndpointResult[];
  /** SHA-256 of the listing that was judged; a sync may have stored a newer one since. */
  listing_digest: string | null;
  listing_version: string | null;
  listing_updated_ms: number;
  stale: boolean;
  last_attempt_at: Date | null;
  last_attempt_cause: string | null;
  /** Set while no source lists the server. */
  delisted_at: Date | null;
  /** JSON of what the next run needs to know of the server's past. */
  memory: string;
}

/** What finds a server by its words. It is made from the other tables, and is not exported. */
export interface SearchEntryTable {
  server_id: number;
  /** A `tsvector`, as `searchEntry` writes it. */
  words: string;
  /** JSON of its `SearchableTool`s. */
  tools: string;
}

export interface EventTable {
  id: Generated<number>;
  server_id: number;
  run_id: number;
  at: Date;
  kind: string;
  alert: string | null;
  /** What an escalation, or a notice about one, says was gained. */
  gained: Gain[] | null;
  /** Those of `gained` that are not withdrawn. It is empty when the whole alert is. */
  standing: Gain[] | null;
  detail: string;
}

export interface CorrectionTable {
  id: Generated<number>;
  server_id: number;
  /** With `revision`, the report that the correction published. */
  run_id: number;
  revision: number;
  at: Date;
  reason: string;
  detail: string;
}

export interface SettingTable {
  key: string;
  value: string;
}

export interface Tables {
  sources: SourceTable;
  servers: ServerTable;
  listings: ListingTable;
  runs: RunTable;
  run_targets: RunTargetTable;
  staged_results: StagedResultTable;
  blobs: BlobTable;
  observations: ObservationTable;
  reports: ReportTable;
  current_reports: CurrentReportTable;
  search_entries: SearchEntryTable;
  search_queue: { server_id: number };
  events: EventTable;
  corrections: CorrectionTable;
  settings: SettingTable;
}

export type Database = Kysely<Tables>;
