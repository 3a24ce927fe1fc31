import type { Command } from 'commander';
import { judge, ourFault } from '../../../scoring/index.js';
import type { Observation } from '../../../scoring/observation/observation.js';
import type { Report } from '../../../scoring/report.js';
import { InputError, UnobservableError } from '../../common/errors.js';
import { visibleLine } from '../../common/visible-text.js';
import { observeListing, observeTarget } from '../../probes/index.js';
import { type Context, EXIT, type ExitCode } from '../context.js';
import { examples, numberBetween } from '../options.js';
import { addTargetOptions, parseTarget, type TargetOptions, timeoutMsOf } from '../target-options.js';

interface CheckOptions extends TargetOptions {
  readonly listing?: string;
  readonly failBelow?: number;
  readonly allowPrivate?: boolean;
  readonly saveObservation?: string;
  readonly json?: boolean;
}

const EXAMPLES = examples(
  'assay check https://mcp.example.com/mcp',
  'assay check https://mcp.example.com/mcp --header "Authorization: Bearer $TOKEN"',
  'assay check http://localhost:3000/mcp --listing server.json --fail-below 80',
  'assay check --listing server.json           probe its remotes, as a census does',
  'assay check --env API_KEY -- node server.js',
);

export function define(command: Command, context: Context): void {
  addTargetOptions(command)
    .usage('[options] <url>\n       assay check [options] -- <command...>')
    .argument('[target...]', 'a URL, or a command after --')
    .option('--listing <file>', "judge the server together with its registry's server.json")
    .option('--fail-below <score>', 'exit 1 when the score is lower', numberBetween(0, 100))
    .option('--allow-private', 'follow the server to private addresses outside the origin that you typed')
    .option('--save-observation <file>', 'write what was seen, for `assay replay`')
    .option('--json', 'print the report as JSON')
    .addHelpText('after', `${EXAMPLES}\n\nExit codes: 0 live, 1 under --fail-below, 2 bad input, 3 not live.`)
    .action(async () => {
      const options = command.opts<CheckOptions>();
      const observation = await observe(command, options, context);
      const report = judge(observation);
      await print(report, options, context);
      if (options.saveObservation) await save(options.saveObservation, observation);
      context.exitCode = conclude(observation, report, options, context);
    });
}

async function observe(command: Command, options: CheckOptions, { io }: Context): Promise<Observation> {
  const target = parseTarget(command, io.env);
  const listing = options.listing === undefined ? null : await readListing(options.listing);
  const signal = io.interrupted();
  const probing = {
    allowPrivate: options.allowPrivate,
    timeoutMs: timeoutMsOf(options),
    env: io.env,
    signal,
  };
  const observation = target
    ? await observeTarget(target, { ...probing, listing })
    : listing && (await observeListing(listing, probing));
  if (!observation) throw new InputError('nothing to check: give a URL, a command after --, or --listing');
  if (signal.aborted) throw new UnobservableError('interrupted before the server was fully observed');
  return observation;
}

// What only some runs need is loaded only by them, since `check` is mostly start-up.
async function readListing(path: string) {
  const { readListingFile } = await import('../../catalog/index.js');
  return readListingFile(path);
}

async function save(path: string, observation: Observation): Promise<void> {
  const { replaceFile } = await import('../../common/write-file.js');
  await replaceFile(path, `${JSON.stringify(observation)}\n`);
}

async function print(report: Report, options: CheckOptions, context: Context): Promise<void> {
  if (options.json) return context.printJson(report);
  const { renderReport } = await import('../terminal/report.js');
  context.print(renderReport(report, context.style));
}

function conclude(
  observation: Observation,
  report: Report,
  { failBelow }: CheckOptions,
  context: Context,
): ExitCode {
  const fault = ourFault(observation, report);
  if (fault !== null && report.status !== 'throttled') {
    context.note(
      `assay: this says nothing of the server, as the fault was on our side: ${visibleLine(fault)}`,
    );
    return EXIT.unobserved;
  }
  if (failBelow !== undefined && report.score !== null && report.score < failBelow) {
    context.note(`assay: the score, ${report.score}, is below ${failBelow}`);
    return EXIT.failed;
  }
  return report.status === 'live' ? EXIT.ok : EXIT.unobserved;
}
