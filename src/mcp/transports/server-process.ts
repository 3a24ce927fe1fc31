import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { codeOf, messageOf } from '../../common/errors.js';
import { type Environment, type NetError, netError } from '../../net/index.js';
import type { ConnectOptions, StdioTarget } from '../types.js';

const ON_WINDOWS = process.platform === 'win32';
/** What every command inherits: enough to find programs and a home, and nothing that holds a secret. */
const INHERITED_VARIABLES: readonly string[] = ON_WINDOWS
  ? [
      'APPDATA',
      'COMSPEC',
      'HOMEDRIVE',
      'HOMEPATH',
      'LOCALAPPDATA',
      'PATH',
      'PATHEXT',
      'PROGRAMFILES',
      'SYSTEMDRIVE',
      'SYSTEMROOT',
      'TEMP',
      'USERNAME',
      'USERPROFILE',
    ]
  : ['HOME', 'LANG', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'TMPDIR', 'USER'];
/** What a command needs to download through this machine's proxy. A value with a password in it is withheld. */
const NETWORK_VARIABLE =
  /^(?:(?:https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(?:FILE|DIR)|(?:REQUESTS|CURL)_CA_BUNDLE)$/i;
/** How long a process has to exit after its input ends, and again after SIGTERM. */
const GRACE_MS = [200, 1_000] as const;
/** How long to wait for final output on pipes that a child of the process still holds open. */
const FINAL_OUTPUT_MS = 100;
const STDERR_KEPT = 8_192;
const STDERR_QUOTED = 200;

export type StartOptions = Pick<ConnectOptions, 'env' | 'startCommand'>;

const running = new Set<ServerProcess>();

function killAll(): void {
  for (const server of running) server.kill('SIGKILL');
}

/** A server's process, in a group of its own so that its children end with it. */
export class ServerProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves, with the reason, once the process is gone or has failed to start. */
  readonly ended: Promise<NetError>;
  readonly #redact: (text: string) => string;
  readonly #withheld: readonly string[];
  #stderr = '';

  constructor(target: StdioTarget, options: StartOptions, redact: (text: string) => string) {
    this.#redact = redact;
    const parentEnv = options.env ?? process.env;
    const { withheld } = networkVariables(parentEnv);
    this.#withheld = options.startCommand ? [] : withheld.filter((name) => target.env?.[name] === undefined);
    try {
      this.child = options.startCommand?.(target) ?? startDirectly(target, parentEnv);
    } catch (error) {
      throw startError(error, target);
    }
    // A write to a process that has gone is reported by `ended`.
    this.child.stdin.on('error', () => undefined);
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
    });
    this.ended = new Promise((resolve) => {
      const report = () => resolve(this.#exitError());
      this.child.on('error', (error) => resolve(startError(error, target)));
      this.child.once('close', report);
      this.child.once('exit', () => setTimeout(report, FINAL_OUTPUT_MS).unref());
    });
    if (running.size === 0) process.on('exit', killAll);
    running.add(this);
    void this.ended.then(() => this.#cleanUp());
  }

  /** Adds the end of what the process wrote to standard error, or the error that a stack trace hides. */
  explain(problem: string): string {
    const lines = this.#redact(this.#stderr)
      .split('\n')
      .map((line) => line.trim());
    const thrown = lines.findLast((line) => /^[\w.]*(?:Error|Exception)\b.*: /.test(line));
    const tail =
      thrown?.slice(0, STDERR_QUOTED) ?? lines.filter(Boolean).slice(-3).join(' | ').slice(-STDERR_QUOTED);
    const withheld = this.#withheld.join(', ');
    return [problem, withheld && `withheld for holding a password: ${withheld}`, tail && `it wrote: ${tail}`]
      .filter(Boolean)
      .join('; ');
  }

  /** Closes its input, then sends SIGTERM, then SIGKILL. */
  async stop(): Promise<void> {
    this.child.stdin.end();
    const [asked, made] = GRACE_MS;
    const timers = [
      setTimeout(() => this.kill('SIGTERM'), asked),
      setTimeout(() => this.kill('SIGKILL'), asked + made),
    ];
    await this.ended;
    for (const timer of timers) clearTimeout(timer);
  }

  kill(signal: NodeJS.Signals): void {
    const { pid } = this.child;
    if (pid === undefined || !running.has(this)) return;
    try {
      if (ON_WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
      else process.kill(-pid, signal);
    } catch {
      // The whole group has gone already.
    }
  }

  #cleanUp(): void {
    if (!ON_WINDOWS) this.kill('SIGKILL');
    for (const pipe of [this.child.stdin, this.child.stdout, this.child.stderr]) pipe.destroy();
    running.delete(this);
    if (running.size === 0) process.off('exit', killAll);
  }

  #exitError(): NetError {
    const { exitCode, signalCode } = this.child;
    const how = signalCode ? `was ended by ${signalCode}` : `exited with code ${exitCode}`;
    return netError('process_exited', this.explain(`the process ${how}`));
  }
}

function networkVariables(env: Environment): { passed: Environment; withheld: string[] } {
  const names = Object.keys(env).filter((name) => NETWORK_VARIABLE.test(name));
  const withheld = names.filter((name) => /proxy$/i.test(name) && env[name]?.includes('@'));
  const passed = names.filter((name) => !withheld.includes(name)).map((name) => [name, env[name]]);
  return { passed: Object.fromEntries(passed), withheld };
}

function startDirectly(target: StdioTarget, parentEnv: Environment): ChildProcessWithoutNullStreams {
  const inherited = Object.fromEntries(INHERITED_VARIABLES.map((name) => [name, parentEnv[name]]));
  const env = {
    ...inherited,
    ...networkVariables(parentEnv).passed,
    PATH: parentEnv.PATH ?? process.env.PATH,
    ...target.env,
  };
  return spawn(target.command, target.args, {
    env,
    cwd: target.cwd,
    detached: !ON_WINDOWS,
    windowsHide: true,
  });
}

function startError(error: unknown, { command, cwd }: StdioTarget): NetError {
  const code = codeOf(error) ?? '';
  const reasons: Record<string, string> = {
    ENOENT: cwd !== undefined && !existsSync(cwd) ? `no such folder: ${cwd}` : 'no such command',
    EACCES: 'permission denied',
  };
  const isOurs = ['EMFILE', 'ENFILE', 'ENOMEM', 'EAGAIN'].includes(code);
  return netError(
    isOurs ? 'internal' : 'process_exited',
    `cannot start ${command}: ${reasons[code] ?? messageOf(error)}`,
  );
}
