import { once } from 'node:events';
import type { Command } from 'commander';
import { messageOf } from '../../common/errors.js';
import type { Log } from '../../common/process/log.js';
import { unknownNames } from '../../store/listings.js';
import { searchServers } from '../../store/queries/index.js';
import type { Store } from '../../store/store.js';
import { decisionsByName, readDecisions } from '../../web/decisions-file.js';
import { warnOfExposure } from '../../web/exposure-warning.js';
import { type ServerOptions, startServer } from '../../web/index.js';
import { createMetrics } from '../../web/metrics.js';
import type { Context } from '../context.js';
import { type LogLevel, logLevelOption, openLog } from '../flags/log.js';
import { examples, refuseOptions } from '../flags/parsers.js';
import { addRunFlags, type RunFlags, runOptionsOf } from '../flags/run.js';
import { addServeFlags, type ServeFlags, serverOptionsOf } from '../flags/serve.js';
import { type AccessFlags, addAccessFlags, tokensOf } from '../flags/serve-access.js';
import { addStoreOptions, type StoreFlags, withStore } from '../flags/store.js';

const SCHEDULED_RUNS = 'Options of the scheduled runs:';

interface Flags extends StoreFlags, ServeFlags, AccessFlags, RunFlags {
  readonly schedule?: string;
  readonly logLevel?: LogLevel;
  readonly json?: boolean;
}

/** Starts runs on a schedule until the signal aborts. */
type Scheduler = (store: Store, signal: AbortSignal, log: Log) => Promise<void>;

export function define(command: Command, context: Context): void {
  addAccessFlags(addServeFlags(addStoreOptions(command)))
    .option('--schedule <cron>', 'also run the census at these times, in this process')
    .addOption(logLevelOption('the least level logged to stderr (default: info)'))
    .option('--json', 'print the address as JSON');
  addRunFlags(command.optionsGroup(SCHEDULED_RUNS))
    .addHelpText(
      'after',
      examples(
        'assay serve',
        'assay serve --schedule "0 3 * * *" --contact ops@example.com',
        'assay serve --host 0.0.0.0 --trust-proxy --public-url https://assay.example.com --contact ops@example.com',
        'assay serve --host 0.0.0.0 --token-file /run/secrets/assay-token --decisions decisions.yaml',
        'assay serve --offer-status live --offer-min-score 70 --offer-lacks exec',
      ),
    )
    .action(async (flags: Flags) => {
      if (flags.schedule === undefined) {
        refuseOptions(
          command,
          'is for scheduled runs: give --schedule too',
          (option) => option.helpGroupHeading === SCHEDULED_RUNS,
        );
      }
      const scheduler =
        flags.schedule === undefined ? undefined : await schedulerOf(flags.schedule, flags, context);
      const options: ServerOptions = {
        ...serverOptionsOf(flags),
        ...(await tokensOf(flags, context.io.env)),
        registryDecisions: flags.decisions === undefined ? undefined : await readDecisions(flags.decisions),
      };
      // Opened for writing, so that a `run` on the same embedded folder is refused at once.
      await withStore(flags, 'write', context, (store) => serve(store, options, scheduler, flags, context));
    });
}

async function schedulerOf(pattern: string, flags: Flags, context: Context): Promise<Scheduler> {
  const { keepSchedule, parseSchedule } = await import('../../pipeline/schedule.js');
  const schedule = parseSchedule(pattern);
  const runOptions = () => runOptionsOf(flags, context);
  // Checks the options now, long before the first scheduled run needs them.
  await runOptions();
  return (store, signal, log) => keepSchedule(store, schedule, { runOptions, signal, log });
}

async function serve(
  store: Store,
  options: ServerOptions,
  scheduler: Scheduler | undefined,
  flags: Flags,
  context: Context,
): Promise<void> {
  const interrupted = context.io.interrupted();
  const log = await openLog(context, flags.logLevel);
  const { items } = await searchServers(store, { limit: 1 });
  const metrics = createMetrics(store);
  const server = await startServer(store, {
    ...options,
    env: context.io.env,
    routes: flags.metrics ? metrics.routes : undefined,
    onError: (error) => log.error({ cause: messageOf(error) }, 'request failed'),
    onServed: (request) => {
      metrics.countRequest(request);
      log.debug({ ...request }, 'request');
    },
  });
  if (items.length === 0) {
    log.warn(
      {},
      `${store.location} holds no server yet; ${scheduler ? 'the first run' : '`assay run`'} fills it`,
    );
  }
  for (const name of await unknownNames(store, [...decisionsByName(options.registryDecisions).keys()]))
    log.warn({}, `${flags.decisions} names ${name}, but no server has exactly that name yet`);
  const watching = warnOfExposure(store, options, {
    willSignIn: flags.credentials !== undefined,
    signal: interrupted,
    log,
  });
  if (flags.json) context.printJson({ url: server.url });
  else context.print(`Serving at ${server.url} (Ctrl-C stops it)`);

  try {
    await scheduler?.(store, interrupted, log);
    if (!interrupted.aborted) await once(interrupted, 'abort');
    await watching;
  } finally {
    await server.close();
  }
}
