import type { Command } from 'commander';
import { InputError } from '../common/errors.js';
import type { Target } from '../mcp/index.js';
import type { Environment } from '../net/index.js';
import { httpTarget } from '../probes/http-target.js';
import { numberBetween, repeated } from './options.js';

const HEADER = /^([!#$%&'*+.^`|~\w-]+)\s*:(.*)$/s;
const HEADER_VALUE = /^[\t\x20-\x7E\x80-\xFF]*$/;
const CONNECTION_HEADERS = new Set([
  'connection',
  'content-length',
  'expect',
  'keep-alive',
  'transfer-encoding',
  'upgrade',
]);
const VARIABLE = /^([A-Za-z_]\w*)(?:=(.*))?$/s;

/** What `addTargetOptions` adds to a command's options. */
export interface TargetOptions {
  readonly header?: readonly string[];
  readonly env?: readonly string[];
  /** In seconds. */
  readonly timeout?: number;
}

/** Adds `--header`, `--env` and `--timeout`. The command declares its own variadic argument. */
export function addTargetOptions(command: Command): Command {
  return command
    .option('-H, --header <header>', 'send "Name: value" to the URL\'s origin alone (repeatable)', repeated)
    .option(
      '--env <variable>',
      'give the command NAME=value, or NAME from this environment (repeatable)',
      repeated,
    )
    .option(
      '--timeout <seconds>',
      'the longest wait for one answer (default: 10)',
      numberBetween(0.01, 3600),
    );
}

export function timeoutMsOf({ timeout }: TargetOptions): number | undefined {
  return timeout === undefined ? undefined : Math.round(timeout * 1000);
}

/** A command's operands: those before `--`, and the command line after it. */
export function splitOperands(command: Command): { operands: string[]; commandLine: string[] } {
  // Commander drops the `--`, and a mistyped URL must never be started as a program.
  const program = command.parent ?? command;
  const typed: readonly string[] =
    'rawArgs' in program && Array.isArray(program.rawArgs) ? program.rawArgs : [];
  const commandLine = typed.includes('--') ? typed.slice(typed.indexOf('--') + 1) : [];
  return { operands: command.args.slice(0, command.args.length - commandLine.length), commandLine };
}

/** The target of `URL` or `-- COMMAND…`; `undefined` when neither was given. */
export function parseTarget(command: Command, env: Environment): Target | undefined {
  const { operands, commandLine } = splitOperands(command);
  if (operands.length > 1)
    throw new InputError('expected one URL; to start a server, put its command after --');
  return targetOf(operands[0], commandLine, command.opts<TargetOptions>(), env);
}

/** As `parseTarget`, for a command whose URL is not its only operand. */
export function targetOf(
  url: string | undefined,
  commandLine: readonly string[],
  options: TargetOptions,
  env: Environment,
): Target | undefined {
  const [command, ...args] = commandLine;
  if (url !== undefined && command !== undefined)
    throw new InputError('give a URL or a command after --, not both');
  if (options.header && url === undefined) throw new InputError('--header needs a URL to be sent to');
  if (options.env && command === undefined) throw new InputError('--env needs a command after --');
  if (url !== undefined) return httpTarget(url, parseHeaders(options.header));
  if (command === undefined) return undefined;
  if (command.trim() === '') throw new InputError('the command after -- is empty');
  return { kind: 'stdio', command, args, env: parseVariables(options.env ?? [], env) };
}

/** Errors never quote a header, since it may be a secret. */
export function parseHeaders(lines: readonly string[] = []): Record<string, string> {
  const headers = new Map<string, string>();
  for (const [index, line] of lines.entries()) {
    const [, typedName, typedValue] = HEADER.exec(line.trim()) ?? [];
    if (typedName === undefined || typedValue === undefined) {
      throw new InputError(`--header number ${index + 1} is not of the form "Name: value"`);
    }
    const [name, value] = [typedName.toLowerCase(), typedValue.trim()];
    if (CONNECTION_HEADERS.has(name))
      throw new InputError(`--header ${typedName} is set by the connection itself`);
    if (!HEADER_VALUE.test(value)) {
      throw new InputError(
        `--header ${typedName} holds a line break or another character that HTTP cannot carry`,
      );
    }
    const earlier = headers.get(name);
    headers.set(name, earlier === undefined ? value : `${earlier}${name === 'cookie' ? ';' : ','} ${value}`);
  }
  return Object.fromEntries(headers);
}

function parseVariables(entries: readonly string[], env: Environment): Record<string, string> {
  const pairs = entries.map((entry, index) => {
    const [, name, given] = VARIABLE.exec(entry) ?? [];
    if (name === undefined)
      throw new InputError(`--env number ${index + 1} is not of the form NAME or NAME=value`);
    const value = given ?? env[name];
    if (value === undefined) throw new InputError(`--env ${name} is not set in this environment`);
    return [name, value];
  });
  return Object.fromEntries(pairs);
}
