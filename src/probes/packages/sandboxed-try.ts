import { setTimeout as sleep } from 'node:timers/promises';
import type { Behaviour } from '../../../scoring/observation/package.js';
import { type Probes, unattemptedProbes } from '../../../scoring/observation/probes.js';
import { createHttp, failed, onAbort } from '../../net/index.js';
import { type Bin, withArguments } from '../../packages/types.js';
import type { Confined, Interruption, Sandbox, SandboxedCommand, SandboxRun } from '../../sandbox/types.js';
import { SharedDocuments } from '../documents/fetch-documents.js';
import { runProbes } from '../running/run-probes.js';
import type { PackageLaunch } from './launch.js';

/** This much is kept of the start of what a process prints, and as much of the end. */
const OUTPUT_KEPT = 8_192;
const PROTOCOL_LINE = /^\{.*"jsonrpc".*$/gm;

export interface TrySetting {
  readonly sandbox: Sandbox;
  readonly signal: AbortSignal;
  readonly timeoutMs: number | undefined;
  readonly startTimeoutMs: number;
  readonly watchMs: number;
  readonly alsoPlainTools?: boolean;
}

/** What became of the processes of one try. It holds no decoy's value. */
export interface Watched {
  readonly output: string;
  readonly behaviour: Behaviour;
  readonly interruption: Interruption | undefined;
}

/** Starts a package once, and runs the probes on it. */
export async function probeInSandbox(
  files: Confined,
  launch: PackageLaunch & { readonly bin: Bin },
  setting: TrySetting,
): Promise<Watched & { readonly probes: Probes }> {
  const { bin, url } = launch;
  const { sandbox } = setting;
  const { command: program, args } = withArguments(bin, launch.args);
  const command = { files, command: program, args, env: { ...bin.env, ...launch.env }, cwd: bin.cwd };
  const runs = new Runs(sandbox);
  try {
    const probes = url
      ? await probeOverRelay(
          runs.start({ ...command, relayPort: Number(url.port || 80) }),
          url,
          runs,
          setting,
        )
      : await probe(() => runs.start(command), runs, setting);
    const text = JSON.stringify(probes);
    const watched = await runs.finish();
    const echoes = { hosts: [], programs: [], decoys: sandbox.echoesIn(text) };
    return {
      ...watched,
      behaviour: mergeBehaviour([watched.behaviour, echoes]),
      probes: JSON.parse(sandbox.withoutDecoyValues(text)),
    };
  } finally {
    await runs.finish();
  }
}

/** Runs a command to its end. */
export async function runInSandbox(
  command: SandboxedCommand,
  { sandbox, signal }: TrySetting,
): Promise<Watched & { readonly succeeded: boolean }> {
  const runs = new Runs(sandbox);
  const { child } = runs.start(command);
  const stopListening = onAbort(signal, () => void runs.finish());
  child.stdin.end();
  await new Promise((resolve) => child.once('close', resolve));
  stopListening();
  return { ...(await runs.finish()), succeeded: child.exitCode === 0 };
}

export function mergeBehaviour(all: readonly Behaviour[]): Behaviour {
  const union = (key: 'hosts' | 'programs') => [...new Set(all.flatMap((one) => one[key]))].sort();
  const decoys = all.flatMap((one) => one.decoys);
  const incomplete = all.find((one) => one.incomplete !== undefined)?.incomplete;
  return {
    hosts: union('hosts'),
    programs: union('programs'),
    decoys: decoys.filter(
      (decoy) => decoy === decoys.find(({ path, how }) => path === decoy.path && how === decoy.how),
    ),
    ...(incomplete !== undefined && { incomplete }),
  };
}

async function probeOverRelay(run: SandboxRun, url: URL, runs: Runs, setting: TrySetting): Promise<Probes> {
  const { signal, startTimeoutMs } = setting;
  const tooLate = sleep(startTimeoutMs, undefined, { signal, ref: false }).catch(() => undefined);
  const origin = await Promise.race([run.relayOrigin, tooLate]);
  if (!origin) {
    const handshake =
      origin === null
        ? failed('process_exited', `the process exited with code ${run.child.exitCode}`)
        : failed('timeout', `nothing listened on port ${url.port} within ${startTimeoutMs / 1000} s`);
    return { ...unattemptedProbes(true), handshake };
  }
  const probes = await probe(origin + url.pathname + url.search, runs, setting);
  // The relay's port is new each time.
  return JSON.parse(JSON.stringify(probes).replaceAll(new URL(origin).host, url.host));
}

/** `server` is a URL at the relay, or a way to start a process. */
async function probe(server: string | (() => SandboxRun), runs: Runs, setting: TrySetting): Promise<Probes> {
  const { signal, timeoutMs, startTimeoutMs, watchMs, alsoPlainTools } = setting;
  const relay = typeof server === 'string' ? new URL(server).origin : undefined;
  const http = createHttp({
    signal,
    timeoutMs,
    env: {},
    hostRate: 0,
    allowedOrigins: relay ? [relay] : [],
    // The package has no network, so it may not have us fetch an address for it either.
    isOptedOut: (url) => new URL(url).origin !== relay,
  });
  const afterLists = () => runs.watchLatest(watchMs, signal);
  const shared = {
    http,
    sharedDocuments: new SharedDocuments(http),
    signal,
    timeoutMs,
    afterLists,
    alsoPlainTools,
  };
  try {
    if (typeof server === 'string') return await runProbes({ kind: 'http', url: server }, shared);
    return await runProbes(
      { kind: 'stdio', command: 'the package', args: [] },
      { ...shared, startTimeoutMs, startCommand: () => server().child },
    );
  } finally {
    await http.close();
  }
}

/** The processes of one try. The client starts another when one has ended at a message that it did not know. */
class Runs {
  readonly #sandbox: Sandbox;
  readonly #runs: { readonly run: SandboxRun; head: string; tail: string }[] = [];

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  start(command: SandboxedCommand): SandboxRun {
    const entry = { run: this.#sandbox.start(command), head: '', tail: '' };
    const keep = (chunk: Buffer | string) => {
      const text = chunk.toString();
      const room = OUTPUT_KEPT - entry.head.length;
      entry.head += text.slice(0, room);
      entry.tail = (entry.tail + text.slice(room)).slice(-OUTPUT_KEPT);
    };
    entry.run.child.stdout.on('data', keep);
    entry.run.child.stderr.on('data', keep);
    this.#runs.push(entry);
    return entry.run;
  }

  async watchLatest(ms: number, signal: AbortSignal): Promise<void> {
    await this.#runs.at(-1)?.run.watchFor(ms, signal);
  }

  async finish(): Promise<Watched> {
    const behaviours = await Promise.all(this.#runs.map(({ run }) => run.finish()));
    const { head = '', tail = '' } = this.#runs.at(-1) ?? {};
    return {
      output: this.#sandbox.withoutDecoyValues((head + tail).replace(PROTOCOL_LINE, '')),
      behaviour: mergeBehaviour(behaviours),
      interruption: this.#runs.find(({ run }) => run.interruption)?.run.interruption,
    };
  }
}
