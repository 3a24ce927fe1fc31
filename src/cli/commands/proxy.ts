import { once } from 'node:events';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { LEVELS } from '../../../scoring/diff/index.js';
import { InputError } from '../../common/errors.js';
import { localIdentity } from '../../common/process/identity.js';
import { visibleLine, visibleText } from '../../common/text/visible-text.js';
import { counted } from '../../common/text/wording.js';
import { withLaterLogin } from '../../credentials/index.js';
import type { Target } from '../../mcp/index.js';
import type { Environment } from '../../net/index.js';
import {
  DEFAULT_CHECK_INTERVAL_MS,
  DEFAULT_PORT,
  DEFAULT_RETRIES,
  DEFAULT_SILENCE_MS,
  DRIFT_POLICIES,
  fileSink,
  loadRules,
  type ProxyRules,
  type ProxySettings,
  type RuleOptions,
  serveStdioProxy,
  startHttpProxy,
  streamSink,
  whyForbidden,
} from '../../proxy/index.js';
import type { Context } from '../context.js';
import { examples, integerBetween, numberBetween, repeated } from '../flags/parsers.js';
import {
  addCredentialOptions,
  splitOperands,
  type TargetOptions,
  targetOf,
  timeoutMsOf,
  withCredentials,
} from '../flags/target.js';

interface Flags extends TargetOptions, RuleOptions {
  readonly upstream?: string;
  readonly stdio?: boolean;
  readonly port?: number;
  readonly allowOrigin?: readonly string[];
  readonly checkInterval?: number;
  readonly retries?: number;
  readonly auditLog?: string;
  readonly logArguments?: boolean;
  readonly logIdentity?: boolean;
  readonly json?: boolean;
}

const EXAMPLES = examples(
  'assay proxy --upstream https://mcp.example.com/mcp --lock assay.lock.json --audit-log audit.jsonl',
  'assay proxy --upstream https://mcp.example.com/mcp --fail-on breaking --port 4500',
  'assay proxy --stdio --lock /project/assay.lock.json -- node server.js',
);

export function define(command: Command, context: Context): void {
  command
    .usage('[options] --upstream <url>\n       assay proxy [options] -- <command...>')
    .argument('[command...]', 'the command that starts the server, after --')
    .option('--upstream <url>', "the server's URL")
    .addOption(
      new Option('--stdio', 'speak to the agent on standard input and output').conflicts([
        'port',
        'allowOrigin',
        'json',
      ]),
    )
    .option(
      '--port <number>',
      `the port on 127.0.0.1; 0 takes any free one (default: ${DEFAULT_PORT})`,
      integerBetween(0, 65_535),
    )
    .option('--allow-origin <origin>', 'let a web page of this origin call the proxy (repeatable)', addOrigin)
    .option('--lock <file>', 'the lock file (default: assay.lock.json, if there is one)')
    .option('--server <name>', 'its entry for this server (default: the one with this URL or command)')
    .option('--overrides <file>', 'correct labels from this file')
    .option('--policy <file>', 'the policy file (default: the one beside the lock file)')
    .addOption(
      new Option(
        '--fail-on <level>',
        "refuse a tool only from this level of change (default: the policy's, or any)",
      ).choices(LEVELS.slice(1)),
    )
    .addOption(
      new Option(
        '--drift-policy <policy>',
        'warn_only lets changed tools be called (default: fail_closed)',
      ).choices(DRIFT_POLICIES),
    )
    .option('--require-check', "refuse calls while the server's tools cannot be listed")
    .option(
      '--check-interval <seconds>',
      `how often to list them (default: ${DEFAULT_CHECK_INTERVAL_MS / 1000})`,
      numberBetween(0.05, 86_400),
    )
    .option(
      '--timeout <seconds>',
      `the longest silence of the server on a request (default: ${DEFAULT_SILENCE_MS / 1000})`,
      numberBetween(0.01, 86_400),
    )
    .option(
      '--retries <count>',
      `how many more times a failed read is sent (default: ${DEFAULT_RETRIES})`,
      integerBetween(0, 5),
    )
    .option('--audit-log <file>', 'append the log to this file (default: standard error)')
    .option('--log-arguments', "put each call's arguments in the log")
    .option('--log-identity', 'put the names of this user and host on each line of the log')
    .option(
      '--env <variable>',
      'give the command NAME=value, or NAME from this environment (repeatable); it inherits only basics such as PATH, HOME and proxy settings',
      repeated,
    );
  addCredentialOptions(command)
    .option('--json', 'print the address as JSON')
    .addHelpText('after', EXAMPLES)
    .action(async (_: unknown, flags: Flags) => {
      const { io } = context;
      const settings = await settingsOf(upstreamOf(command, flags, io.env), flags, context);
      const signal = io.interrupted();
      const onReady = () => context.warn(describeRules(settings.rules));
      if (flags.stdio)
        return serveStdioProxy(settings, { input: io.stdin, output: io.stdout, signal, onReady });

      const proxy = await startHttpProxy(settings, { port: flags.port, allowedOrigins: flags.allowOrigin });
      onReady();
      if (flags.json) context.printJson({ url: proxy.url });
      else context.print(`Serving MCP at ${proxy.url} (Ctrl-C stops it)`);
      if (!signal.aborted) await once(signal, 'abort');
      await proxy.close();
    });
}

function upstreamOf(command: Command, flags: Flags, env: Environment): Target {
  const { operands, commandLine } = splitOperands(command);
  if (operands.length > 0) throw new InputError('give a URL with --upstream, or a command after --');
  const target = targetOf(flags.upstream, commandLine, flags, env);
  if (!target) throw new InputError('nothing to guard: give --upstream URL, or a command after --');
  return target.kind === 'stdio' && flags.stdio
    ? { ...target, env: { ...meantForServer(env), ...target.env } }
    : target;
}

/** In a client's config, the entry's `env` was written for the server, and only reaches the proxy first. */
function meantForServer(env: Environment): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value === undefined || name.startsWith('ASSAY_') ? [] : [[name, value]],
    ),
  );
}

async function settingsOf(target: Target, flags: Flags, context: Context): Promise<ProxySettings> {
  const { env, stderr } = context.io;
  const { auditLog = '-', checkInterval } = flags;
  const rules = await loadRules(target, flags);
  return {
    rules,
    // Signing in would contact the server.
    target: whyForbidden(target, rules, Date.now()) ? target : await signedIn(target, flags, context),
    logSink: auditLog === '-' ? streamSink(stderr, 'on standard error') : fileSink(auditLog),
    logArguments: flags.logArguments ?? false,
    logIdentity: flags.logIdentity ? localIdentity() : undefined,
    timeoutMs: timeoutMsOf(flags) ?? DEFAULT_SILENCE_MS,
    retries: flags.retries ?? DEFAULT_RETRIES,
    checkIntervalMs: checkInterval === undefined ? DEFAULT_CHECK_INTERVAL_MS : checkInterval * 1000,
    env,
    onWarning: context.warn,
    // Marked, so that the server cannot write a line that reads as the log's.
    onStderr: (text) => context.note(visibleText(text).trimEnd().replace(/^/gm, 'server: ')),
  };
}

async function signedIn(given: Target, flags: Flags, { io, warn }: Context): Promise<Target> {
  const options = { allowPrivate: flags.allowPrivate, onProblem: warn };
  const target = await withCredentials(given, flags, io.env, options);
  return target.kind === 'http'
    ? { ...target, credentials: withLaterLogin(target.url, target.credentials, io.env, options) }
    : target;
}

function describeRules({ locked, driftPolicy, failOn }: ProxyRules): string {
  if (!locked) return 'drift is not being checked: no lock file has this server (`assay lock` makes one)';
  const refused =
    failOn === undefined
      ? 'any change refuses its tool'
      : `a change of level ${failOn} or worse refuses its tool`;
  const rule = driftPolicy === 'warn_only' ? 'changes are logged, and refuse nothing' : refused;
  return `holding "${visibleLine(locked.name)}" to ${counted(locked.tools.length, 'locked tool')}; ${rule}`;
}

function addOrigin(text: string, earlier?: readonly string[]): string[] {
  const url = URL.parse(text);
  if (url?.host && /^\/?$/.test(url.pathname + url.search))
    return repeated(`${url.protocol}//${url.host}`, earlier);
  throw new InvalidArgumentError('Expected an origin such as https://app.example.com.');
}
