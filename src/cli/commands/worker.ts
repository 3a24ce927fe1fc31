import type { Command } from 'commander';
import { readCredentials } from '../../credentials/credentials-file.js';
import { runWorker } from '../../pipeline/workers/run-worker.js';
import { needsPostgresError } from '../../store/errors.js';
import type { Context } from '../context.js';
import {
  addCensusPackageFlags,
  type CensusPackageFlags,
  censusPackageOptionsOf,
} from '../flags/census-packages.js';
import { type LogLevel, logLevelOption, openLog } from '../flags/log.js';
import { examples, integerBetween } from '../flags/parsers.js';
import { addStoreOptions, namesPostgres, type StoreFlags, withStore } from '../flags/store.js';

interface Flags extends StoreFlags, CensusPackageFlags {
  readonly concurrency?: number;
  readonly credentials?: string;
  readonly logLevel?: LogLevel;
}

export function define(command: Command, context: Context): void {
  addCensusPackageFlags(addStoreOptions(command))
    .option(
      '--concurrency <n>',
      "servers in flight at once here (default: the run's)",
      integerBetween(1, 2000),
    )
    .option('--credentials <file>', "this worker's copy of the run's credentials, read again for each run")
    .addOption(logLevelOption('the least level logged to stderr (default: info)'))
    .addHelpText(
      'after',
      '\nThe run says how to probe: give --host-rate, --timeout and the like to `run` or `serve`.',
    )
    .addHelpText(
      'after',
      examples(
        'assay worker --database-url postgres://assay@db.internal/assay',
        'assay worker --concurrency 128',
        'assay worker --packages --cache-size 20000',
      ),
    )
    .action((flags: Flags) => work(flags, context));
  // `--data-dir` is still parsed, so that the error can say that workers need PostgreSQL.
  command.options.find(({ long }) => long === '--data-dir')?.hideHelp();
}

async function work(flags: Flags, context: Context): Promise<void> {
  const { env } = context.io;
  if (!namesPostgres(flags, context)) throw needsPostgresError();
  const packages = await censusPackageOptionsOf(flags);
  const path = flags.credentials;
  const credentials = path === undefined ? undefined : () => readCredentials(path, env);
  // Checks the file now, long before the first run needs it.
  await credentials?.();
  const signal = context.io.interrupted();
  const log = await openLog(context, flags.logLevel);
  await withStore(flags, 'write', context, (store) =>
    runWorker(store, { concurrency: flags.concurrency, packages, credentials, env, signal, log }),
  );
}
