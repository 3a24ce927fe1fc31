import type { Command } from 'commander';
import { runPipeline } from '../../pipeline/run-pipeline.js';
import { type Context, EXIT } from '../context.js';
import { examples } from '../options.js';
import { addRunFlags, type RunFlags, runOptionsOf } from '../run-flags.js';
import { addStoreOptions, type StoreFlags, withStore } from '../store-options.js';
import { renderRunOutcome } from '../terminal/run-outcome.js';
import { ProgressDisplay } from '../terminal/run-progress.js';

interface Flags extends RunFlags, StoreFlags {
  readonly only?: string;
  readonly json?: boolean;
}

export function define(command: Command, context: Context): void {
  addStoreOptions(addRunFlags(command))
    .option('--only <name>', 'recheck just this server')
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      examples(
        'assay run --limit 200',
        'assay run --registry servers.jsonl --no-probe',
        'assay run --registry http://localhost:8080 --allow-private',
        'assay run --only com.example/weather',
      ),
    )
    .action((flags: Flags) => run(flags, context));
}

async function run(flags: Flags, context: Context): Promise<void> {
  const startedAt = Date.now();
  const options = await runOptionsOf(flags, context);
  const signal = context.io.interrupted();
  const display = new ProgressDisplay(context.io.stderr);
  try {
    const outcome = await withStore(flags, 'write', context, (store) =>
      runPipeline(store, {
        ...options,
        only: flags.only,
        signal,
        onProgress: (progress) => display.update(progress),
        onNotice: (message) => display.notice(message),
      }),
    ).finally(() => display.stop());

    if (flags.json) context.printJson(outcome);
    else context.print(renderRunOutcome(outcome, Date.now() - startedAt, context.style));
    if (outcome.heldBecause) {
      display.notice(
        `the run is held and nothing is published: ${outcome.heldBecause}, which looks like a fault of ` +
          "this machine's network or DNS; if it is not, run again with --no-hold",
      );
    }
    if (outcome.state === 'held' || outcome.sync?.error) context.exitCode = EXIT.unobserved;
  } catch (error) {
    if (!signal.aborted) throw error;
    display.notice('stopped; the results so far are saved, and the same command resumes the run');
    context.exitCode = EXIT.interrupted;
  }
}
