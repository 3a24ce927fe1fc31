// The library's public surface. What is exported here keeps working in every later release.

// Label tools.
export {
  CAPABILITIES,
  type Capability,
  type Classification,
  classifyTool,
  EFFECTS,
  type Effect,
  type Evidence,
  type Exposure,
  explainEvidence,
  exposureOf,
  findPoisoning,
  highestRisk,
  RISKS,
  type Risk,
} from '../classifier/index.js';

// Judge, compare and replay. None of it reads a clock, a network or a file.
export { buildComponents } from '../registry/components.js';
export { compareCard, type ParsedCard, parseCard } from '../scoring/card/index.js';
export {
  type Change,
  type Diff,
  diffSurfaces,
  diffTools,
  LEVELS,
  type Level,
} from '../scoring/diff/index.js';
export { toolDigest } from '../scoring/digest.js';
export { type JudgeOptions, judge, METHOD, ourFault } from '../scoring/index.js';
export type { Listing } from '../scoring/observation/listing.js';
export {
  observationSchema,
  type RecordedEndpoint as Endpoint,
  type RecordedObservation as Observation,
  upgradeObservation,
} from '../scoring/observation/observation.js';
export {
  type Band,
  type DimensionResult,
  type Finding,
  type LabelOverride,
  type Report,
  reportSchema,
  STATUSES,
  type Status,
} from '../scoring/report.js';
// Audit a server's behaviour.
export { type AuditOptions, type AuditReport, auditServer } from './audit/index.js';
// Make and check a server card.
export {
  type BuiltCard,
  buildCard,
  type CardCheck,
  type CardOptions,
  type CheckCardOptions,
  checkCard,
  type ServerCard,
} from './card/index.js';
// Read a registry.
export {
  type Catalog,
  type CatalogEntry,
  type CatalogOptions,
  OFFICIAL_REGISTRY,
  openCatalog,
  readListingFile,
} from './catalog/index.js';
export { readOwnServers } from './catalog/own-servers-file.js';
// Read files.
export { InputError, UnobservableError } from './common/errors.js';
export { readObservationFile } from './common/files/observation-file.js';
export { readOverrides } from './common/files/overrides-file.js';
export { readToolFile } from './common/files/tool-file.js';

// Test a server against contracts.
export {
  type Check,
  type CheckContext,
  type ContractResult,
  type ContractsInput,
  defineContracts,
  type InitOptions,
  type InitOutcome,
  initContracts,
  junitOf,
  prometheusOf,
  type TestOptions,
  type TestReport,
  testContracts,
} from './contracts/index.js';

// Reach one server.
export { readCredentials } from './credentials/credentials-file.js';
export { type CredentialSpec, credentialsFor, type UrlCredential } from './credentials/index.js';
// Lock and verify a team's servers.
export type { LockFile } from './gate/lock/lock-file.js';
export { readLockFile } from './gate/lock/read-lock-file.js';
export { acceptChanges, type LockResult, lockTarget } from './gate/lock/update-lock.js';
export type { GateTarget } from './gate/match-servers.js';
export type { Verification } from './gate/verify/verification.js';
export { type VerifyOptions, verifyLock } from './gate/verify/verify-lock.js';
export type { Target } from './mcp/index.js';
// Run a census.
export { type RescoreOptions, type RescoreOutcome, rescore } from './pipeline/rescore/rescore.js';
export type { CensusPackageOptions, RunOptions, RunProgress } from './pipeline/run-options.js';
export { type RunOutcome, runPipeline } from './pipeline/run-pipeline.js';
export { runWorker, type WorkerOptions } from './pipeline/workers/run-worker.js';
// Look at one server.
export {
  checkServer,
  createProber,
  httpTarget,
  type ObserveListingOptions,
  type ObserveOptions,
  observeListing,
  observeTarget,
  type Prober,
  type ProberOptions,
} from './probes/index.js';
export {
  createPackageProber,
  type PackageOptions,
  type PackageProber,
  type PackageProberOptions,
  type PackageTarget,
  packageTarget,
} from './probes/packages/index.js';

// Guard a server at run time.
export {
  fileSink,
  type HttpFrontOptions,
  type LogSummary,
  loadRules,
  type ProxySettings,
  type RunningProxy,
  startHttpProxy,
  streamSink,
  summarizeLog,
} from './proxy/index.js';
export { StoreBusyError, StoreError } from './store/errors.js';
export { openStore } from './store/open-store.js';
export {
  type Correction,
  type FoundServer,
  getHistory,
  getStats,
  type HistoryEntry,
  listCorrections,
  listEvents,
  type Page,
  type SearchRequest,
  type SearchResult,
  type ServerEvent,
  type ServerSummary,
  type Stats,
  searchServers,
} from './store/queries/index.js';
// Keep and read a census's results.
export {
  getReplayBundle,
  getReport,
  listReports,
  type ReplayBundle,
} from './store/reports/current-reports.js';
export type { PackageCounts } from './store/reports/package-counts.js';
export { thinHistory } from './store/retention.js';
export { listRuns, type Run } from './store/runs/runs.js';
export type { Store, StoreOptions } from './store/store.js';
export { exportStore } from './store/transfer/export-store.js';
export { importStore } from './store/transfer/import-store.js';

// Publish them.
export { type RegistryDecisions, readDecisions } from './web/decisions-file.js';
export {
  type AppOptions,
  createApp,
  type RunningServer,
  type ServerOptions,
  startServer,
} from './web/index.js';
