import type { FileHandle } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { messageOf } from '../common/errors.js';
import { MEBIBYTE } from '../common/units.js';
import { BehaviourRecord } from './behaviour-record.js';
import { createDecoys } from './decoys.js';
import { EchoFinder } from './echoes.js';
import {
  explainRefusal,
  findPrograms,
  type HostPrograms,
  inheritedDescriptors,
  openRootNamespace,
  platformProblem,
} from './host.js';
import { WatchedRun } from './run.js';
import type { Sandbox, SandboxLimits, SandboxOptions, SandboxOrProblem } from './types.js';

export type * from './types.js';

export const DEFAULT_SANDBOX_LIMITS: SandboxLimits = {
  timeoutMs: 300_000,
  memoryBytes: 1024 * MEBIBYTE,
  processes: 128,
  outputBytes: 64 * MEBIBYTE,
  traceBytes: 64 * MEBIBYTE,
  treeBytes: 1024 * MEBIBYTE,
  treeFiles: 200_000,
};

/** Gives a sandbox that has just run a command of ours, or says why this machine has none. */
export async function openSandbox(options: SandboxOptions = {}): Promise<SandboxOrProblem> {
  const problem = platformProblem(options.platform ?? process.platform);
  if (problem) return { problem };
  const found = findPrograms((options.env ?? process.env).PATH ?? '/usr/bin:/bin');
  if ('problem' in found) return found;

  let sandbox: Sandbox | undefined;
  try {
    const rootNamespace = process.geteuid?.() === 0 ? await openRootNamespace(found.programs) : undefined;
    sandbox = createSandbox(found.programs, { ...DEFAULT_SANDBOX_LIMITS, ...options.limits }, rootNamespace);
    await selfTest(sandbox);
    return { sandbox };
  } catch (error) {
    await sandbox?.close();
    return { problem: explainRefusal(messageOf(error)) };
  }
}

function createSandbox(programs: HostPrograms, limits: SandboxLimits, rootNamespace?: FileHandle): Sandbox {
  const decoys = createDecoys();
  const finder = new EchoFinder(decoys);
  const shared = {
    programs,
    decoys,
    inheritedDescriptors: inheritedDescriptors(),
    rootNamespace: rootNamespace?.fd,
  };
  const runs = new Set<WatchedRun>();
  let isClosed = false;
  return {
    start(command) {
      if (isClosed) throw new Error('the sandbox is closed');
      const setting = { ...shared, limits: { ...limits, ...command.limits } };
      const run = new WatchedRun(command, setting, finder);
      runs.add(run);
      void run.closed.then(() => runs.delete(run));
      return run;
    },
    echoesIn(text) {
      const record = new BehaviourRecord(finder);
      record.addText(text);
      return record.toBehaviour().decoys;
    },
    withoutDecoyValues: (text) => finder.redact(text),
    async close() {
      isClosed = true;
      await Promise.all([...runs].map((run) => run.finish()));
      await rootNamespace?.close();
    },
  };
}

/** Node must run inside, and the trace must show a decoy being opened: otherwise every start would look quiet. */
async function selfTest(sandbox: Sandbox): Promise<void> {
  const run = sandbox.start({
    files: { kind: 'tree', folder: '/usr/bin' },
    command: 'sh',
    args: ['-c', 'node --version >/dev/null <.env'],
    limits: { ...DEFAULT_SANDBOX_LIMITS, timeoutMs: 30_000 },
  });
  const [errors] = await Promise.all([
    text(run.child.stderr),
    new Promise((done) => run.child.once('close', done)),
  ]);
  const { decoys } = await run.finish();
  if (run.child.exitCode !== 0) throw new Error(errors || (run.interruption?.message ?? 'its test failed'));
  if (decoys.length === 0) throw new Error('ptrace did not show a file being opened');
}
