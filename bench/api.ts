// Measures the API on PostgreSQL at two sizes: npx tsx bench/api.ts [--small N] [--large N] [--nights N]
// [--connections N] [--seconds N] [--rounds N]. Set ASSAY_CORPUS for reports of real tool lists.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { openStore } from '../src/store/open-store.js';
import { searchServers } from '../src/store/queries/index.js';
import type { Store } from '../src/store/store.js';
import { postgresPrograms, runSql, startPostgres } from '../test/support/postgres.js';
import { applyLoad, percentile } from './api/load.js';
import { seed } from './api/seed.js';
import { commonWord, randomSource, randomWord, rareWord } from './api/vocabulary.js';
import { reportTarget } from './support/processes.js';

const MAX_SLOWDOWN = 2;
const MIN_SHARE_OF_BARE = 0.8;
const DEFAULTS = { small: 10_000, large: 100_000, nights: 30, connections: 50, seconds: 2, rounds: 3 };
const SETTINGS = ['shared_buffers=512MB', 'wal_level=minimal', 'max_wal_senders=0', 'max_wal_size=2GB'];
const BY_RELEVANCE = '/v1/servers?sort=relevance&q=';
const FILTERS = [
  'lacks=exec',
  'capability=exec',
  'risk=low',
  'status=live&minScore=70',
  'status=auth_required',
];

interface Site {
  readonly names: string[];
  readonly deepCursors: string[];
  readonly child: ChildProcess;
  readonly origins: { readonly app: string; readonly bare: string };
  /** By scenario, the milliseconds of each request of each round. */
  readonly latencies: Record<string, number[][]>;
}

const random = randomSource(2);
const pick = (items: string[]) => items[Math.floor(random() * items.length)];

/** Each draws evenly from the whole store, so no cache of answers could help it. */
const SCENARIOS: Record<string, (site: Site) => string> = {
  bare: ({ names }) => `/${encodeURIComponent(pick(names))}`,
  lookup: ({ names }) => `/v1/servers/${pick(names)}`,
  search: () => `/v1/servers?q=${randomWord(random)}`,
  'common word': () => `${BY_RELEVANCE}${commonWord(random)}`,
  'rare word': () => `${BY_RELEVANCE}${rareWord(random)}`,
  'two words': () => `${BY_RELEVANCE}${randomWord(random)}_${randomWord(random)}`,
  'word and filter': () => `${BY_RELEVANCE}${randomWord(random)}&${pick(FILTERS)}`,
  'deep page': ({ deepCursors }) => `/v1/servers?cursor=${pick(deepCursors)}`,
};

const flags = readFlags();
if (!postgresPrograms()) throw new Error('this benchmark needs PostgreSQL installed');
const postgres = await startPostgres(SETTINGS);
const sites: Site[] = [];
try {
  for (const [index, size] of [flags.small, flags.large].entries())
    sites.push(await startSite(`site_${index}`, size));
  await measure();
  printResults();
} finally {
  for (const { child } of sites) child.kill();
  await postgres.close();
}

function readFlags(): typeof DEFAULTS {
  const options = Object.fromEntries(
    Object.keys(DEFAULTS).map((name) => [name, { type: 'string' as const }]),
  );
  const given = Object.entries(parseArgs({ options }).values).map(([name, text]) => {
    if (!(Number(text) > 0)) throw new Error(`--${name} must be a number above 0`);
    return [name, Number(text)];
  });
  return { ...DEFAULTS, ...Object.fromEntries(given) };
}

async function startSite(database: string, size: number): Promise<Site> {
  const started = Date.now();
  await runSql(postgres.url, `create database ${database}`);
  const databaseUrl = postgres.url.replace(/postgres$/, database);
  const store = await openStore({ databaseUrl });
  const names = await seed(store, size, Math.max(2, flags.nights));
  const deepCursors = await cursorsOfLastHalf(store);
  await store.close();
  console.error(`Loaded ${names.length} servers in ${Math.round((Date.now() - started) / 1000)} s.`);

  const child = fork(new URL('api/server.ts', import.meta.url), [databaseUrl]);
  const [origins] = await once(child, 'message');
  const latencies = Object.fromEntries(Object.keys(SCENARIOS).map((name) => [name, []]));
  return { names, deepCursors, child, origins, latencies };
}

async function cursorsOfLastHalf(store: Store) {
  const cursors = [];
  for (let cursor: string | null = ''; cursor !== null; ) {
    cursors.push(cursor);
    cursor = (await searchServers(store, { limit: 100, cursor })).nextCursor;
  }
  return cursors.slice(cursors.length / 2);
}

/** The sizes take turns, so that a busy moment of the machine falls on both. Round 0 only warms up. */
async function measure() {
  for (let round = 0; round <= flags.rounds; round++) {
    for (const [name, pathOf] of Object.entries(SCENARIOS)) {
      for (const site of sites) {
        const origin = name === 'bare' ? site.origins.bare : site.origins.app;
        const latencies = await applyLoad(origin, () => pathOf(site), flags);
        if (round > 0) site.latencies[name].push(latencies);
      }
    }
  }
}

function figuresOf(site: Site, name: string) {
  const all = site.latencies[name].flat();
  return {
    rate: all.length / flags.rounds / flags.seconds,
    p50: percentile(all, 0.5),
    p99: percentile(all, 0.99),
  };
}

function printResults() {
  console.log('| request | servers | requests/s | median ms | 99th percentile ms |\n|---|--:|--:|--:|--:|');
  for (const name of Object.keys(SCENARIOS)) {
    for (const site of sites) {
      const { rate, p50, p99 } = figuresOf(site, name);
      console.log(
        `| ${name} | ${site.names.length} | ${rate.toFixed(0)} | ${p50.toFixed(1)} | ${p99.toFixed(1)} |`,
      );
    }
  }

  const [small, large] = sites;
  for (const name of Object.keys(SCENARIOS).filter((one) => one !== 'bare')) {
    const slowdown = figuresOf(large, name).p99 / figuresOf(small, name).p99;
    reportTarget(`${name}: 99th percentile, large over small`, slowdown, { atMost: MAX_SLOWDOWN });
  }
  const share = figuresOf(large, 'lookup').rate / figuresOf(large, 'bare').rate;
  reportTarget('lookup: rate over the bare route, large', share, { atLeast: MIN_SHARE_OF_BARE });
}
