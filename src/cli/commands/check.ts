import type { Command } from 'commander';
import type { Observation } from '../../../scoring/observation/observation.js';
import { ourFault } from '../../../scoring/our-fault.js';
import type { LabelOverride, Report } from '../../../scoring/report.js';
import { InputError, UnobservableError } from '../../common/errors.js';
import { visibleLine } from '../../common/text/visible-text.js';
import type { GateFinding } from '../../gate/findings.js';
import type { Target } from '../../mcp/index.js';
import { observeListing, observeTarget } from '../../probes/index.js';
import { namesPackage } from '../../probes/packages/package-target.js';
import type { ClientCheckFlags } from '../check/config-files.js';
import { type Context, EXIT, type ExitCode } from '../context.js';
import { addGateOptions, formatOf, namesFile } from '../flags/gate.js';
import {
  addPackageOptions,
  addPackagesSwitch,
  type PackageFlags,
  packageOptionsOf,
  parsePackageTarget,
  refusePackageOptions,
} from '../flags/packages.js';
import { examples, numberBetween, refuseOptions } from '../flags/parsers.js';
import { parseTarget, splitOperands, timeoutMsOf, withCredentials } from '../flags/target.js';
import { skipOptimizing } from '../process/skip-optimizing.js';

interface CheckOptions extends ClientCheckFlags, PackageFlags {
  readonly all?: boolean;
  readonly identity?: boolean;
  readonly listing?: string;
  readonly saveObservation?: string;
}

const FLAGS_FOR_A_FILE = ['policy', 'only', 'run-commands'];
const FLAGS_FOR_ONE_SERVER = ['listing', 'save-observation', 'env', 'packages'];
const CREDENTIAL_FLAGS = ['header', 'cert', 'key', 'ca', 'client-id'];

const EXAMPLES = examples(
  'assay check https://mcp.example.com/mcp',
  'assay check https://mcp.example.com/mcp --header "Authorization: Bearer $TOKEN"',
  'assay check http://localhost:3000/mcp --listing server.json --fail-below 80',
  'assay check --listing server.json           probe its remotes, as a census does',
  'assay check --listing server.json --packages   and start its packages in a sandbox',
  'assay check npm:@example/diary@1.2.0 --advisories osv',
  'assay check pypi:diary --env DIARY_TOKEN -- --read-only',
  'assay check --env API_KEY -- node server.js',
  "assay check                                 list the clients' config files on this machine",
  'assay check --all                           check them all, in one report',
  'assay check .mcp.json --sandbox             start its packages in a sandbox',
  'assay check .mcp.json --run-commands        check every server of one',
);

export function define(command: Command, context: Context): void {
  addPackageOptions(addPackagesSwitch(addGateOptions(command)))
    .usage(
      '[options] [url|file]\n       assay check [options] <npm:|pypi:|oci:name> [-- <arguments...>]\n       assay check [options] -- <command...>',
    )
    .argument('[target...]', "a URL, a package, a client's config file, or a command after --")
    .option('--all', "check every client's config file on this machine, and any that you name")
    .option('--identity', "with --all, put this machine's user and host in the JSON")
    .option('--listing <file>', "judge the server together with its registry's server.json")
    .option('--fail-below <score>', 'exit 1 when the score is lower', numberBetween(0, 100))
    .option('--policy <file>', "hold a config file's servers to this policy")
    .option('--overrides <file>', 'correct labels from this file')
    .option('--save-observation <file>', 'write what was seen, for `assay replay`')
    .option('--verbose', 'show every tool, finding and dimension')
    .addHelpText(
      'after',
      `${EXAMPLES}\n\nExit codes: 0 live, 1 under --fail-below or against --policy, 2 bad input, 3 not live.`,
    )
    .action(() => check(command, command.opts<CheckOptions>(), context));
}

async function check(command: Command, options: CheckOptions, context: Context): Promise<void> {
  const [operand] = splitOperands(command).operands;
  if (options.all) return checkWholeMachine(command, options, context);
  if (options.identity) throw new InputError('--identity needs --all');
  if (command.args.length === 0 && options.listing === undefined) {
    // A script with an empty $URL must fail, and not succeed by listing config files.
    const reason = 'has nothing to check: give a URL, a file, a command after --, or --listing';
    refuseOptions(command, reason, ({ long }) => long !== '--json' && long !== '--verbose');
    const { listClientFiles } = await import('../check/config-files.js');
    return listClientFiles(options, context);
  }
  if (operand !== undefined && command.args.length === 1 && !namesPackage(operand) && namesFile(operand)) {
    refuseOptions(command, 'is for one server, not a config file', (option) =>
      FLAGS_FOR_ONE_SERVER.includes(option.name()),
    );
    if (!options.sandbox) refusePackageOptions(command, 'needs --sandbox');
    const { checkClientFile } = await import('../check/config-files.js');
    return checkClientFile(operand, options, context);
  }
  const isSummary = options.format === 'sarif' || options.format === 'markdown';
  refuseOptions(command, "needs a client's config file", (option) =>
    FLAGS_FOR_A_FILE.includes(option.name()),
  );
  // A package is always started in the sandbox. A command after -- never is, so the flag must not pass unnoticed.
  if (options.sandbox && !namesPackage(operand ?? ''))
    throw new InputError(
      "--sandbox needs a client's config file; name a single package as npm:NAME, pypi:NAME or oci:IMAGE",
    );
  if (context.io.ownsProcess) skipOptimizing();
  const overrides = options.overrides === undefined ? undefined : await readOverridesFile(options.overrides);
  const [program, ...args] = splitOperands(command).commandLine;
  const risks =
    operand === undefined && program !== undefined ? await warnOfRisks(program, args, context) : [];
  const observation = await observe(command, options, context);
  const [report, print] = await Promise.all([
    reportOn(observation, overrides, context),
    printerFor(options, context),
  ]);
  if (!isSummary) print(report);
  if (options.saveObservation) await save(options.saveObservation, observation);
  if (isSummary || options.sarif !== undefined || options.markdown !== undefined) {
    const { deliverOneServer } = await import('../check/one-server-summary.js');
    await deliverOneServer(report, args, risks, options, context);
  }
  context.exitCode = conclude(observation, report, options, context);
}

async function checkWholeMachine(command: Command, options: CheckOptions, context: Context): Promise<void> {
  const { operands, commandLine } = splitOperands(command);
  if (commandLine.length > 0 || !operands.every(namesFile))
    throw new InputError("--all takes only clients' config files");
  // A credential on the command line would go to every server of the machine.
  const refused = [...FLAGS_FOR_ONE_SERVER, ...CREDENTIAL_FLAGS, 'only'];
  refuseOptions(command, 'cannot be used with --all', (option) => refused.includes(option.name()));
  if (!options.sandbox) refusePackageOptions(command, 'needs --sandbox');
  const { checkAll } = await import('../check/machine.js');
  return checkAll(operands, options, context);
}

async function observe(command: Command, options: CheckOptions, context: Context): Promise<Observation> {
  const { env } = context.io;
  const named = parsePackageTarget(command, env);
  const typed = named ? undefined : await wrapped(parseTarget(command, env), options.wrap);
  if (options.packages && options.listing === undefined) throw new InputError('--packages needs --listing');
  if (!named && !options.packages)
    refusePackageOptions(command, 'needs a package, or --listing with --packages');
  const listing = options.listing === undefined ? null : await readListing(options.listing);
  const signal = context.io.interrupted();
  const target =
    named ?? (typed && (await withCredentials(typed, options, env, { signal, onProblem: context.warn })));
  const probing = {
    allowPrivate: options.allowPrivate,
    timeoutMs: timeoutMsOf(options),
    env,
    signal,
    ...packageOptionsOf(options),
    packages: options.packages,
    onPackageStep: context.warn,
    onPackageNotice: context.warn,
  };
  const observation = target
    ? await observeTarget(target, { ...probing, listing })
    : listing && (await observeListing(listing, probing));
  if (!observation) throw new InputError('nothing to check: give a URL, a command after --, or --listing');
  if (signal.aborted) throw new UnobservableError('interrupted before the server was fully observed');
  return observation;
}

// Most of the time of `check` is start-up, so what a flag needs is imported when it is given.
async function readListing(path: string) {
  const { readListingFile } = await import('../../catalog/index.js');
  return readListingFile(path);
}

/** The report is about the server, so what is wrong with its command is told apart from it. */
async function warnOfRisks(command: string, args: string[], context: Context): Promise<GateFinding[]> {
  const { riskyLaunchFindings } = await import('../../gate/launch/risky-launch.js');
  const risks = riskyLaunchFindings({ kind: 'stdio', command, args, env: {} });
  for (const { code, message } of risks) context.warn(`${code}: ${visibleLine(message, Infinity)}`);
  return risks;
}

async function wrapped(target: Target | undefined, wrapper: string | undefined): Promise<Target | undefined> {
  if (wrapper === undefined) return target;
  if (target?.kind !== 'stdio') throw new InputError('--wrap needs a command to start');
  const { parseWrapper, wrapCommand } = await import('../../gate/launch/wrap-command.js');
  return wrapCommand(target, parseWrapper(wrapper));
}

async function save(path: string, observation: Observation): Promise<void> {
  const { replaceFile } = await import('../../common/files/write-file.js');
  await replaceFile(path, `${JSON.stringify(observation)}\n`);
}

async function readOverridesFile(path: string): Promise<LabelOverride[]> {
  const { readOverrides } = await import('../../common/files/overrides-file.js');
  return readOverrides(path);
}

async function reportOn(
  observation: Observation,
  overrides: LabelOverride[] | undefined,
  context: Context,
): Promise<Report> {
  const early = overrides ? undefined : await context.io.earlyJudge?.(observation);
  const report = early ?? (await import('../../../scoring/index.js')).judge(observation, { overrides });
  if (overrides) (await import('../check/overrides.js')).warnOfUnusedOverrides(overrides, [report], context);
  return report;
}

async function printerFor(options: CheckOptions, context: Context): Promise<(report: Report) => void> {
  if (formatOf(options) === 'json') return (report) => context.printJson(report);
  const { renderReport } = await import('../terminal/report.js');
  return (report) => context.print(renderReport(report, context.style, { verbose: options.verbose }));
}

function conclude(
  observation: Observation,
  report: Report,
  { failBelow }: CheckOptions,
  context: Context,
): ExitCode {
  const fault = ourFault(observation, report);
  if (fault !== null && report.status !== 'throttled') {
    context.warn(`this says nothing of the server, as the fault was on our side: ${fault}`);
    return EXIT.unobserved;
  }
  if (failBelow !== undefined && report.score !== null && report.score < failBelow) {
    context.warn(`the score, ${report.score}, is below ${failBelow}`);
    return EXIT.failed;
  }
  return report.status === 'live' ? EXIT.ok : EXIT.unobserved;
}
