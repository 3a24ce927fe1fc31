import type { Command } from 'commander';
import { isObject, type JsonObject } from '../../../json/values.js';
import { type AuditPlan, type AuditReport, auditServer, budgetAfter } from '../../audit/index.js';
import { InputError, UnobservableError } from '../../common/errors.js';
import { parseJson } from '../../common/files/parse-json.js';
import { replaceFile } from '../../common/files/write-file.js';
import { jsonLine } from '../../common/text/json-line.js';
import { type Context, EXIT, type ExitCode } from '../context.js';
import { numberBetween, repeated } from './parsers.js';
import { addTargetOptions, parseTarget, type TargetOptions, timeoutMsOf, withCredentials } from './target.js';

/** What `audit` and `score` share. */
export interface AuditFlags extends TargetOptions {
  readonly tool?: readonly string[];
  readonly args?: readonly string[];
  readonly failBelow?: number;
  readonly jsonPath?: string;
  readonly json?: boolean;
  readonly dryRun?: boolean;
}

export const AUDIT_EXIT_CODES =
  'Exit codes: 0 fine, 1 under --fail-below, 2 bad input, 3 not reached or gated.';

export function addAuditFlags(command: Command): Command {
  return addTargetOptions(command)
    .usage(`[options] <url>\n       assay ${command.name()} [options] -- <command...>`)
    .argument('[target...]', 'a URL, or a command after --')
    .option('--tool <name>', 'call this tool too, whatever it does, up to three times (repeatable)', repeated)
    .option(
      '--args <name=json>',
      'valid arguments for a tool, in place of made-up ones (repeatable)',
      repeated,
    )
    .option('--fail-below <score>', 'exit 1 when the trust score is lower', numberBetween(0, 100))
    .option('--allow-private', 'follow the server to private addresses outside the origin that you typed')
    .option('--json-path <file>', 'also write the report there, as JSON')
    .option('--json', 'print the report as JSON');
}

/** How a command prints an audit as text. */
export interface AuditView {
  /** For stderr, before the first call. */
  readonly announce: (plan: AuditPlan) => string;
  /** Not called when JSON is asked for. */
  readonly print: (report: AuditReport) => void;
}

/** Audits the command's target, shows the report and sets the exit code. */
export async function runAudit(command: Command, context: Context, view: AuditView): Promise<void> {
  const flags = command.opts<AuditFlags>();
  const { env, interrupted, uptimeMs } = context.io;
  const target = parseTarget(command, env);
  if (!target) throw new InputError('nothing to audit: give a URL, or a command after --');
  const report = await auditServer(target, {
    allow: flags.tool,
    arguments: new Map(flags.args?.map(parseArguments)),
    dryRun: flags.dryRun,
    allowPrivate: flags.allowPrivate,
    timeoutMs: timeoutMsOf(flags),
    budgetMs: budgetAfter(uptimeMs?.() ?? 0),
    authorize: (bare, signal) => withCredentials(bare, flags, env, { signal, onProblem: context.warn }),
    onPlan: (plan) => context.note(view.announce(plan)),
    env,
    signal: interrupted(),
  });
  if (interrupted().aborted) throw new UnobservableError('interrupted before the audit was over');
  if (flags.json) context.printJson(report);
  else view.print(report);
  if (flags.jsonPath !== undefined) await replaceFile(flags.jsonPath, jsonLine(report));
  context.exitCode = conclude(report, flags, context);
}

function parseArguments(entry: string, index: number): [string, JsonObject] {
  const [, name, json] = /^([^={]+)=(.*)$/s.exec(entry) ?? [];
  if (name === undefined || json === undefined) {
    throw new InputError(`--args number ${index + 1} is not of the form NAME={"key": "value"}`);
  }
  const value = parseJson(json, `--args for ${name}`);
  if (!isObject(value)) throw new InputError(`--args for ${name} must be a JSON object`);
  return [name, value];
}

function conclude(report: AuditReport, { failBelow }: AuditFlags, context: Context): ExitCode {
  if (report.status === 'unobserved') return EXIT.unobserved;
  if (failBelow === undefined || report.trustScore === null || report.trustScore >= failBelow) return EXIT.ok;
  context.warn(`the trust score, ${report.trustScore}, is below ${failBelow}`);
  return EXIT.failed;
}
