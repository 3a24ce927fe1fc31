import { readdirSync, readFileSync } from 'node:fs';

type Arguments = readonly bigint[];

const timeoutAt = (index: number) => (args: Arguments) => {
  const ms = Number(BigInt.asIntN(32, args[index] ?? 0n));
  return ms < 0 ? Infinity : ms;
};

/** For how many milliseconds a system call waits if nothing wakes it, by its number on x86-64. */
const WAITS: Readonly<Record<string, (args: Arguments) => number>> = {
  0: ([descriptor]) => (descriptor === 0n ? Infinity : 0), // read
  7: timeoutAt(2), // poll
  61: () => Infinity, // wait4
  202: ([, , , timeout]) => (timeout === 0n ? Infinity : 0), // futex
  232: timeoutAt(3), // epoll_wait
  281: timeoutAt(3), // epoll_pwait
};

const read = (path: string) => readFileSync(path, 'latin1');
const threadsOf = (pid: string) => readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`);
const childrenOf = (thread: string): string[] => read(`${thread}/children`).match(/\d+/g) ?? [];

/** The bytes that a process and its descendants hold in memory, leaving out mapped files. */
export function memoryOf(pid: string): number {
  try {
    const sizes = read(`/proc/${pid}/status`).matchAll(/^Rss(?:Anon|Shmem):\s*(\d+)/gm);
    const own = [...sizes].map(([, kibibytes]) => Number(kibibytes) * 1024);
    return [...own, ...threadsOf(pid).flatMap(childrenOf).map(memoryOf)].reduce(
      (sum, bytes) => sum + bytes,
      0,
    );
  } catch {
    // It ended while we were reading.
    return 0;
  }
}

/**
 * `undefined` unless every traced thread under `pid` is in a wait that is longer than `ms`. Otherwise a text
 * that changes whenever one of them runs: threads are read one by one, so only two equal texts show that all slept.
 */
export function sleepingState(pid: string, ms: number): string | undefined {
  if (process.arch !== 'x64') return undefined;
  try {
    const traced = threadsUnder(pid)
      .map((thread) => ({ thread, status: read(`${thread}/status`) }))
      .filter(({ status }) => /^TracerPid:\s*[1-9]/m.test(status));
    const isAsleep = traced.every(({ thread, status }) => /^State:\s*S/m.test(status) && waitOf(thread) > ms);
    if (traced.length === 0 || !isAsleep) return undefined;
    return traced.map(({ thread, status }) => `${thread} ${status.match(/ctxt_switches:.*/g)}`).join();
  } catch {
    // A thread ended, or the kernel does not let us look.
    return undefined;
  }
}

function threadsUnder(pid: string): string[] {
  const threads = threadsOf(pid);
  return [...threads, ...threads.flatMap(childrenOf).flatMap(threadsUnder)];
}

function waitOf(thread: string): number {
  const [call = '', ...args] = read(`${thread}/syscall`).trim().split(' ');
  return WAITS[call]?.(args.map(BigInt)) ?? 0;
}
