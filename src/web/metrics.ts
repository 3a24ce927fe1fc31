import { Hono } from 'hono';
import { LRUCache } from 'lru-cache';
import { collectDefaultMetrics, Histogram, Registry } from 'prom-client';
import { METHOD } from '../../scoring/method.js';
import { gaugesIn } from '../common/process/gauges.js';
import { VERSION } from '../common/process/version.js';
import { ALERTS } from '../store/queries/events.js';
import { operatingFigures } from '../store/queries/operating-figures.js';
import { getStats } from '../store/queries/stats.js';
import type { RunState } from '../store/schema.js';
import type { Store } from '../store/store.js';
import type { ServedRequest } from './start-server.js';

/** The route may be public, so the store is read at most this often. */
const FRESH_FOR_MS = 1000;
const SECONDS_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];
const RUN_STATES = ['running', 'published', 'held', 'abandoned'] as const satisfies readonly RunState[];

export interface Metrics {
  /** Serves `GET /metrics`. */
  readonly routes: Hono;
  readonly countRequest: (request: ServedRequest) => void;
}

let processMetrics: Registry | undefined;

/** Prometheus metrics. Those of the census are read from the store, so they cover every process's runs. */
export function createMetrics(store: Store): Metrics {
  // Its collectors can't be stopped, so a process starts them once.
  if (!processMetrics) {
    processMetrics = new Registry();
    collectDefaultMetrics({ register: processMetrics });
  }
  const own = Registry.merge([processMetrics]);
  gaugesIn(own).labelled('build_info', 'The release and its method.', [
    [{ version: VERSION, method: METHOD }, 1],
  ]);
  const requests = new Histogram({
    name: 'assay_http_request_duration_seconds',
    help: 'Requests to this process.',
    labelNames: ['status'],
    buckets: SECONDS_BUCKETS,
    registers: [own],
  });
  const census = new LRUCache<'text', string>({
    max: 1,
    ttl: FRESH_FOR_MS,
    fetchMethod: () => censusText(store),
  });

  return {
    routes: new Hono().get('/metrics', async (c) => {
      const text = `${await census.forceFetch('text')}\n${await own.metrics()}`;
      return c.body(text, 200, { 'content-type': own.contentType, 'cache-control': 'no-store' });
    }),
    countRequest: ({ status, ms }) => requests.observe({ status }, ms / 1000),
  };
}

async function censusText(store: Store): Promise<string> {
  const registry = new Registry();
  const isUp = await addCensus(store, registry).then(
    () => 1,
    () => 0,
  );
  gaugesIn(registry).plain('store_up', 'Whether the store could be read.', isUp);
  return registry.metrics();
}

async function addCensus(store: Store, registry: Registry): Promise<void> {
  const { statuses, stale, lastRun } = await getStats(store);
  const { runs, alerts, progress, workers } = await operatingFigures(store);
  const { plain, labelled } = gaugesIn(registry);
  const runsIn = (state: RunState) => runs.find((row) => row.state === state);

  labelled(
    'servers',
    'Listed servers, by published status.',
    Object.entries(statuses).map(([status, count]) => [{ status }, count]),
  );
  plain('servers_stale', 'Listed servers whose last attempt told us nothing.', stale);
  labelled(
    'runs',
    'Runs, by state. A killed run counts as running.',
    RUN_STATES.map((state) => [{ state }, runsIn(state)?.count ?? 0]),
  );
  plain('run_servers', 'Servers of the unfinished run.', progress.total);
  plain('run_servers_done', 'Servers of the unfinished run that have a result.', progress.done);
  plain('workers', 'Workers that are up, and run this method.', workers);
  labelled(
    'alerts',
    'Alerts ever published and not withdrawn, by kind.',
    ALERTS.map((kind) => [{ kind }, alerts.find(({ alert }) => alert === kind)?.count ?? 0]),
  );
  const undelivered = alerts.reduce((sum, row) => sum + row.undelivered, 0);
  plain('alerts_undelivered', 'Alerts that the webhook has yet to take.', undelivered);
  const publishedAt = runsIn('published')?.lastEndedAt?.getTime() ?? 0;
  plain(
    'last_published_timestamp_seconds',
    'When a run was last published; 0 for never.',
    publishedAt / 1000,
  );

  if (!lastRun) return;
  const seconds = (Date.parse(lastRun.finishedAt) - Date.parse(lastRun.startedAt)) / 1000;
  plain(
    'last_run_held',
    'Whether the last run was held as an outage of our own.',
    Number(lastRun.state === 'held'),
  );
  plain('last_run_duration_seconds', 'From the start of its probing to its end.', seconds);
  plain('last_run_servers', 'Servers of the last run.', lastRun.servers);
  plain(
    'last_run_second_tries',
    'Servers that failed once, and were tried again.',
    lastRun.secondTries.tried,
  );
  plain('last_run_overturned', 'Second tries that overturned the first.', lastRun.secondTries.overturned);
  plain('last_run_our_faults', 'Results that moved no score, as the fault was ours.', lastRun.ourFaults);
}
