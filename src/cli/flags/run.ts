import type { Command } from 'commander';
import { openCatalog } from '../../catalog/index.js';
import { readOwnServers } from '../../catalog/own-servers-file.js';
import { readOverrides } from '../../common/files/overrides-file.js';
import { assertReadable } from '../../common/files/read-text.js';
import { readCredentials } from '../../credentials/credentials-file.js';
import { readOptOuts } from '../../pipeline/planning/opt-outs.js';
import { DEFAULT_CONCURRENCY, PACED_HOST_CONCURRENCY, type RunOptions } from '../../pipeline/run-options.js';
import { needsPostgresError } from '../../store/errors.js';
import { DEFAULT_KEEP_DAYS } from '../../store/retention.js';
import type { Context } from '../context.js';
import { addCensusPackageFlags, type CensusPackageFlags, censusPackageOptionsOf } from './census-packages.js';
import { integerBetween, numberBetween } from './parsers.js';
import { namesPostgres, type StoreFlags } from './store.js';
import { webhookOf, webhookOption } from './webhook.js';

/** What `addRunFlags` adds to a command's options, and `--contact`, which each command words in its own way. */
export interface RunFlags extends CensusPackageFlags {
  readonly registry?: string;
  readonly servers?: string;
  readonly limit?: number;
  readonly probe: boolean;
  readonly full?: boolean;
  readonly allowPrivate?: boolean;
  readonly concurrency?: number;
  readonly hostConcurrency?: number;
  readonly hostRate?: number;
  /** In seconds. */
  readonly timeout?: number;
  readonly contact?: string;
  readonly credentials?: string;
  readonly overrides?: string;
  readonly optOut?: string;
  readonly hold: boolean;
  readonly keepDays?: number;
  readonly webhook?: string;
  readonly workers?: boolean;
}

/** The options of a run, whether `run` starts it or a schedule does. */
export function addRunFlags(command: Command): Command {
  command
    .option('--registry <url|file>', 'a registry API or a file of its rows (default: the official registry)')
    .option('--servers <file>', 'replace the stored list of your own servers, which every run covers too')
    .option('--limit <n>', 'take a sample of n servers, spread across hosts', integerBetween(1, 10_000_000))
    .option('--no-probe', 'store the listings and contact no server')
    .option('--full', 'repeat every probe, also on servers that have not changed')
    .option('--allow-private', 'probe private and loopback addresses too')
    .option(
      '--concurrency <n>',
      `servers in flight at once (default: ${DEFAULT_CONCURRENCY})`,
      integerBetween(1, 2000),
    )
    .option(
      '--host-concurrency <n>',
      `servers of one host in flight at once (default: ${PACED_HOST_CONCURRENCY})`,
      integerBetween(1, 2000),
    )
    .option(
      '--host-rate <n>',
      'requests a second to one host; 0 lifts the limit (default: 10)',
      numberBetween(0, 100_000),
    )
    .option('--timeout <seconds>', 'the longest wait for one answer (default: 10)', numberBetween(0.01, 3600))
    .option(
      '--opt-out <file>',
      'replace the stored list of domains, URLs, names and packages that are never probed',
    )
    .option('--credentials <file>', 'sign in to the exact URLs of this list of {url, headers}')
    .option('--overrides <file>', 'replace the stored label overrides with those of this file')
    .option('--no-hold', 'publish even a run that looks like an outage of your own network')
    .option(
      '--keep-days <n>',
      `thin unchanged nights older than this, from now on (at first: ${DEFAULT_KEEP_DAYS})`,
      integerBetween(0, 36_500),
    )
    .addOption(webhookOption())
    .option(
      '--workers',
      'leave all probing to `assay worker`, and wait for one (default: use those that are up)',
    )
    .option('--no-workers', 'probe in this process even when workers are up');
  return addCensusPackageFlags(command);
}

export async function runOptionsOf(flags: RunFlags & StoreFlags, context: Context): Promise<RunOptions> {
  const { registry, limit, probe, allowPrivate, concurrency, hostConcurrency, hostRate, contact, hold } =
    flags;
  const { env } = context.io;
  if (flags.workers && !namesPostgres(flags, context)) throw needsPostgresError();
  // Checked first, so that a mistyped path leaves no empty store behind.
  if (registry !== undefined && openCatalog(registry).kind === 'file') await assertReadable(registry);
  return {
    ...{ registry, limit, probe, allowPrivate, concurrency, hostConcurrency, hostRate, contact, hold },
    timeoutMs: flags.timeout === undefined ? undefined : Math.round(flags.timeout * 1000),
    overrides: flags.overrides === undefined ? undefined : await readOverrides(flags.overrides),
    optOuts: flags.optOut === undefined ? undefined : await readOptOuts(flags.optOut),
    credentials: flags.credentials === undefined ? undefined : await readCredentials(flags.credentials, env),
    servers: flags.servers === undefined ? undefined : await readOwnServers(flags.servers),
    full: flags.full,
    keepDays: flags.keepDays,
    webhook: webhookOf(flags.webhook, env),
    workers: flags.workers,
    packages: await censusPackageOptionsOf(flags),
    env,
  };
}
