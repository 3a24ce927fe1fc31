import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Behaviour } from '../../scoring/observation/package.js';
import type { Environment } from '../net/index.js';

/** What a command sees of the disk. Nothing else of the host is there. */
export type Confined =
  /**
   * An installed tree at `/app`, with the host's programs and libraries, and this Node and its npm in `/opt/node`.
   * A writable tree is a copy in memory, which replaces the folder's contents when the command exits with 0.
   * With it, node-gyp is on the path and finds Node's headers.
   */
  | { readonly kind: 'tree'; readonly folder: string; readonly writable?: boolean }
  /** An image's own files, read-only, as `/`. */
  | { readonly kind: 'image'; readonly folder: string };

export interface SandboxedCommand {
  readonly files: Confined;
  /** As seen from inside: a path, or a name on the path. No shell is involved. */
  readonly command: string;
  readonly args: readonly string[];
  /** `HOME` is ignored, except that an image may have it at `/root` or `/home/NAME`. */
  readonly env?: Readonly<Record<string, string>>;
  /** Default: an empty project folder in the sandbox's home. */
  readonly cwd?: string;
  /** The port on which the command will listen inside. `SandboxRun.relayOrigin` then leads to it. */
  readonly relayPort?: number;
  /** Replaces the sandbox's limits for this command. */
  readonly limits?: Partial<SandboxLimits>;
}

export interface SandboxLimits {
  readonly timeoutMs: number;
  /** For each process, and for all of them together. */
  readonly memoryBytes: number;
  /** Threads count too. */
  readonly processes: number;
  /** Standard output and standard error together. */
  readonly outputBytes: number;
  readonly traceBytes: number;
  /** What a writable tree may hold in all. */
  readonly treeBytes: number;
  readonly treeFiles: number;
}

export interface SandboxOptions {
  readonly limits?: Partial<SandboxLimits>;
  /** Its `PATH` is searched for bwrap, strace and util-linux. Default: this process's. */
  readonly env?: Environment;
  readonly platform?: NodeJS.Platform;
}

/** Why a run ended without the command or the caller ending it. `setup` is never the command's fault. */
export interface Interruption {
  readonly cause: 'time' | 'memory' | 'output' | 'trace' | 'setup';
  readonly message: string;
}

export interface SandboxRun {
  /** It leads a process group, and killing the group ends everything inside. */
  readonly child: ChildProcessWithoutNullStreams;
  /** With `relayPort`: a loopback origin on the host, once the command listens. `null` if it ends first. */
  readonly relayOrigin?: Promise<string | null>;
  /** Waits for `ms`, or less once the command is asleep and nothing but our input could wake it in that time. */
  watchFor(ms: number, signal: AbortSignal): Promise<void>;
  /** Kills what is left, cleans up, and says what the command touched and which decoys its output echoed. */
  finish(): Promise<Behaviour>;
  /** Final once `finish` has resolved. */
  readonly interruption?: Interruption | undefined;
}

export interface Sandbox {
  /** It returns at once, so that it can serve as a `CommandStarter`. Like `spawn`, it throws on a NUL in a string. */
  start(command: SandboxedCommand): SandboxRun;
  /** The decoys whose values appear in a text, such as a tool list that came over HTTP. */
  echoesIn(text: string): Behaviour['decoys'];
  /** Replaces the decoys' values, which differ from one sandbox to the next, by fixed words. */
  withoutDecoyValues(text: string): string;
  close(): Promise<void>;
}

/** `problem` names what is missing or refused, and the command that mends it. */
export type SandboxOrProblem = { readonly sandbox: Sandbox } | { readonly problem: string };
