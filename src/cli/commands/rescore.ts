import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { InputError } from '../../common/errors.js';
import { readOverrides } from '../../common/files/overrides-file.js';
import { counted } from '../../common/text/wording.js';
import { type RescoreOptions, type RescoreOutcome, rescore } from '../../pipeline/rescore/rescore.js';
import { type Context, EXIT } from '../context.js';
import { examples } from '../flags/parsers.js';
import { addStoreOptions, type StoreFlags, withStore } from '../flags/store.js';
import { webhookOf, webhookOption } from '../flags/webhook.js';
import { renderRescoreOutcome } from '../terminal/rescore-outcome.js';
import { ProgressDisplay } from '../terminal/run-progress.js';

interface Flags extends StoreFlags {
  readonly apply?: boolean;
  readonly yes?: boolean;
  readonly history?: boolean;
  readonly overrides?: string;
  readonly reason?: string;
  readonly webhook?: string;
  readonly json?: boolean;
}

export function define(command: Command, context: Context): void {
  addStoreOptions(command)
    .option('--apply', 'publish the new reports, and log a correction for each change')
    .option('--yes', 'apply without asking')
    .option('--history', 'replay older reports too')
    .option('--overrides <file>', 'use these label overrides; with --apply they replace the stored ones')
    .option('--reason <text>', 'the reason to publish with each correction')
    .addOption(webhookOption())
    .option('--json', 'print {changed, applied, examined, restamped, errors, …}; changed counts servers')
    .addHelpText(
      'after',
      examples(
        'assay rescore',
        'assay rescore --apply --history',
        'assay rescore --overrides overrides.json --apply --yes',
      ),
    )
    .action((flags: Flags) => run(flags, context));
}

async function run(flags: Flags, context: Context): Promise<void> {
  const { history, reason } = flags;
  const { env } = context.io;
  const options = {
    env,
    webhook: flags.apply ? webhookOf(flags.webhook, env) : undefined,
    onNotice: (message: string) => context.warn(message),
    history,
    reason,
    overrides: flags.overrides ? await readOverrides(flags.overrides) : undefined,
  };
  const print = (outcome: RescoreOutcome) => context.printResult(flags, outcome, renderRescoreOutcome);

  if (!flags.apply || !flags.yes) {
    const preview = await replay(flags, options, context);
    const { withdrawn, restored } = preview.escalations;
    const hasChanges = preview.changed + preview.restamped + withdrawn + restored > 0;
    if (!flags.apply) {
      print(preview);
      if (hasChanges && !flags.json) context.note('\nNothing was written: --apply publishes these reports.');
      return;
    }
    if (hasChanges || options.overrides) {
      context.note(`${renderRescoreOutcome(preview, context.style)}\n`);
      if (
        !(await confirm(hasChanges ? 'Publish these reports?' : 'Replace the stored overrides?', context))
      ) {
        return flags.json ? print(preview) : context.note('Nothing was written.');
      }
    }
  }

  const signal = context.io.interrupted();
  try {
    print(await replay(flags, { ...options, apply: true, signal }, context));
  } catch (error) {
    if (!signal.aborted) throw error;
    context.warn('stopped; what was published stays, and the same command does the rest');
    context.exitCode = EXIT.interrupted;
  }
}

function replay(flags: Flags, options: RescoreOptions, context: Context): Promise<RescoreOutcome> {
  const display = new ProgressDisplay(context);
  const onProgress = (examined: number) => display.status(`Replaying: ${counted(examined, 'observation')}`);
  return withStore(flags, options.apply ? 'update' : 'read', context, (store) =>
    rescore(store, { ...options, onProgress }),
  ).finally(() => display.stop());
}

/** Asks a yes-or-no question on stderr. */
async function confirm(question: string, context: Context): Promise<boolean> {
  const { stdin } = context.io;
  context.writeStderr(`${question} [y/N] `);
  const lines = createInterface({ input: stdin, terminal: false });
  try {
    for await (const answer of lines) return /^y(es)?$/i.test(answer.trim());
  } finally {
    lines.close();
    if (!stdin.isTTY) context.writeStderr('\n');
  }
  throw new InputError('nothing was applied: there is nobody to confirm, so pass --yes');
}
