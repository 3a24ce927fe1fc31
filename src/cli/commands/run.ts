import type { Command } from 'commander';
import { limitHeapGrowth } from '../../common/process/limit-heap-growth.js';
import { startJudge } from '../../pipeline/judging/index.js';
import { loggedRun } from '../../pipeline/logged-run.js';
import { runPipeline } from '../../pipeline/run-pipeline.js';
import { type Context, EXIT } from '../context.js';
import { type LogLevel, logLevelOption, openLog } from '../flags/log.js';
import { examples } from '../flags/parsers.js';
import { addRunFlags, type RunFlags, runOptionsOf } from '../flags/run.js';
import { addStoreOptions, type StoreFlags, withStore } from '../flags/store.js';
import { renderRunOutcome } from '../terminal/run-outcome.js';
import { ProgressDisplay } from '../terminal/run-progress.js';

interface Flags extends RunFlags, StoreFlags {
  readonly only?: string;
  readonly logLevel?: LogLevel;
  readonly json?: boolean;
}

export function define(command: Command, context: Context): void {
  addStoreOptions(addRunFlags(command))
    .option(
      '--contact <email-or-url>',
      'where publishers can reach you; sent in User-Agent (default: ASSAY_CONTACT)',
    )
    .option('--only <name>', 'recheck just this server')
    .addOption(logLevelOption('log JSON lines from this level up, in place of the progress display'))
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      examples(
        'assay run --limit 200',
        'assay run --registry servers.jsonl --no-probe',
        'assay run --registry http://localhost:8080 --allow-private',
        'assay run --limit 200 --packages --advisories osv',
        'assay run --servers our-servers.json --credentials credentials.yaml',
        'assay run --only com.example/weather',
      ),
    )
    .action((flags: Flags) => run(flags, context));
}

async function run(flags: Flags, context: Context): Promise<void> {
  const startedAt = Date.now();
  const given = await runOptionsOf({ contact: context.io.env.ASSAY_CONTACT || undefined, ...flags }, context);
  const signal = context.io.interrupted();
  const options = { ...given, only: flags.only, signal };
  const log = flags.logLevel && (await openLog(context, flags.logLevel));
  const display = new ProgressDisplay(context);
  const onNotice = (message: string) => (log ? log.warn({}, message) : display.notice(message));
  if (context.io.ownsProcess) {
    limitHeapGrowth();
    // The judging process starts now, on a second core, while the store opens.
    startJudge();
  }
  try {
    const outcome = await withStore(flags, 'write', context, (store) =>
      log
        ? loggedRun(store, options, log)
        : runPipeline(store, { ...options, onNotice, onProgress: (progress) => display.update(progress) }),
    ).finally(() => display.stop());

    if (flags.json) context.printJson(outcome);
    else context.print(renderRunOutcome(outcome, Date.now() - startedAt, context.style));
    if (outcome.heldBecause) {
      onNotice(
        `the run is held and nothing is published: ${outcome.heldBecause}, which looks like a fault of ` +
          "this machine's network or DNS; if it is not, run again with --no-hold",
      );
    }
    if (outcome.state === 'held' || outcome.sync?.error) context.exitCode = EXIT.unobserved;
  } catch (error) {
    if (!signal.aborted) throw error;
    onNotice('stopped; the results so far are saved, and the same command resumes the run');
    context.exitCode = EXIT.interrupted;
  }
}
