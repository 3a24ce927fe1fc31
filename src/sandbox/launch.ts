import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { resolve } from 'node:path';
import type { Duplex, Readable } from 'node:stream';
import { MEBIBYTE } from '../common/units.js';
import type { Decoy } from './decoys.js';
import type { HostPrograms } from './host.js';
import { layoutOf } from './layout.js';
import { DIALLER_SCRIPT } from './relay.js';
import { straceOptions } from './trace.js';
import type { SandboxedCommand, SandboxLimits } from './types.js';

const NOBODY = '65534';
/** Private to each run. Paths of the host are mounted here, where the unprivileged user can reach them. */
const STAGE = '/dev/shm';
const TREE_COPY = `${STAGE}/copy`;
const MAX_FILE_BYTES = 256 * MEBIBYTE;
const [PARENT_FD, TRACE_FD, RELAY_FD, FIRST_TEXT_FD] = [3, 4, 5, 6];

/** The shell, prlimit and bwrap that `launch` starts under strace. */
export const TRACED_WRAPPERS = 3;

export interface LaunchSetting {
  readonly programs: HostPrograms;
  readonly decoys: readonly Decoy[];
  readonly limits: SandboxLimits;
  /** Each is replaced by an empty pipe, or the command would inherit it. */
  readonly inheritedDescriptors: readonly number[];
  /** Only as root: the descriptor of `openRootNamespace`. */
  readonly rootNamespace: number | undefined;
}

export interface Launched {
  readonly child: ChildProcessWithoutNullStreams;
  readonly trace: Readable;
}

/**
 * Starts a chain of programs, each of which prepares one thing and runs the rest. The outer bwrap only arranges
 * mounts and the relay's network; the inner one confines. Everything travels by pipe, so nothing is left on disk.
 */
export function launch(command: SandboxedCommand, setting: LaunchSetting): Launched {
  const { programs, limits, rootNamespace } = setting;
  const isRoot = rootNamespace !== undefined;
  const isWritable = command.files.kind === 'tree' && command.files.writable === true;
  const isRelayed = command.relayPort !== undefined;

  const staged: string[][] = [];
  const texts: string[] = [];
  const descriptorOf = (text: string) => String(FIRST_TEXT_FD + texts.push(text) - 1);
  const reach = (path: string) => {
    const target = `${STAGE}/${staged.length}`;
    staged.push(['--bind', resolve(path), target]);
    return target;
  };
  const folder = reach(command.files.folder);
  const confinement = [
    ...['--unshare-all', '--unshare-user', '--disable-userns', '--die-with-parent'],
    ...when(isRelayed, ['--share-net']),
    ...layoutOf(command, setting.decoys, { folder: isWritable ? TREE_COPY : folder, reach, descriptorOf }),
  ];
  if (confinement.some((option) => option.includes('\0')))
    throw new TypeError('a variable or the working folder holds a NUL character');
  const dialler = isRelayed ? withDialler(reach(process.execPath), command.relayPort) : [];

  const [program = '', ...args] = [
    ...withWatchdog(programs),
    ...when(isRoot, [programs.nsenter, `--user=/proc/${process.pid}/fd/${rootNamespace}`]),
    ...[programs.bwrap, '--dev-bind', '/', '/', '--chdir', '/', '--tmpfs', STAGE, ...staged.flat()],
    ...when(isRelayed, ['--unshare-net']),
    ...when(isWritable, ['--size', String(limits.treeBytes), '--tmpfs', TREE_COPY]),
    ...when(isWritable, onCopyOf(folder, limits.treeFiles, isRoot)),
    // Root would read root's files and ignore the limit on processes, whatever bwrap calls it inside.
    ...when(isRoot, [programs.setpriv, '--reuid', NOBODY, '--regid', NOBODY, '--clear-groups']),
    // Processes are counted by user namespace, and other runs have the same user.
    ...when(isRoot, [programs.unshare, '--map-current-user']),
    ...dialler,
    // The copier is outside the process group, so that killing the group loses none of the trace.
    ...[programs.strace, ...straceOptions(command.command)],
    ...['-o', `|exec '${programs.setsid}' cat >&${TRACE_FD} 2>/dev/null`],
    ...shell(`exec "$@" ${TRACE_FD}>&- ${RELAY_FD}>&-`),
    // `--as` would break WebAssembly, which reserves far more than it uses.
    ...[programs.prlimit, `--data=${limits.memoryBytes}`, `--nproc=${limits.processes}`],
    ...[`--fsize=${MAX_FILE_BYTES}`, '--nofile=1024', '--core=0'],
    // Given by pipe, the variables don't show in the host's list of processes.
    ...[programs.bwrap, '--args', descriptorOf(`${confinement.join('\0')}\0`)],
    ...['--', command.command, ...command.args],
  ];
  const inputs = new Map([
    ...setting.inheritedDescriptors
      .filter((descriptor) => descriptor >= FIRST_TEXT_FD)
      .map((descriptor) => [descriptor, ''] as const),
    ...texts.map((text, index) => [FIRST_TEXT_FD + index, text] as const),
  ]);
  const stdio = Array.from({ length: Math.max(...inputs.keys()) + 1 }, (_, descriptor) => {
    if (descriptor === RELAY_FD && isRelayed) return 'ipc';
    return descriptor <= RELAY_FD || inputs.has(descriptor) ? 'pipe' : 'ignore';
  });
  const child = spawn(program, args, {
    // The command can read this environment in /proc/1/environ.
    env: { PATH: '/usr/bin:/bin' },
    cwd: '/',
    detached: true,
    stdio,
  }) as ChildProcessWithoutNullStreams;

  // With no descriptors left, Node gives a child without pipes and reports the error later.
  if (child.stdio === undefined) {
    child.on('error', () => undefined);
    throw Object.assign(new Error('too many open files'), { code: 'EMFILE' });
  }

  const pipeAt = (descriptor: number) => (child.stdio.at(descriptor) as Duplex).on('error', () => undefined);
  for (const [descriptor, text] of inputs) pipeAt(descriptor).end(text);
  const parentPipe = pipeAt(PARENT_FD);
  child.once('exit', () => parentPipe.destroy());
  return { child, trace: pipeAt(TRACE_FD) };
}

const when = (condition: boolean, args: string[]) => (condition ? args : []);
const shell = (script: string, ...args: string[]) => ['/bin/sh', '-c', script, 'sandbox', ...args];

/** Kills the process group when our end of the pipe closes, as it does when we die. The command can't signal it. */
function withWatchdog({ setsid }: HostPrograms): string[] {
  return shell(
    `"$1" -f /bin/sh -c 'read -r _; kill -KILL "-$0"' $$ <&${PARENT_FD} >/dev/null 2>&1 ${TRACE_FD}>&- ${RELAY_FD}>&- || exit
    shift
    exec "$@" ${PARENT_FD}>&-`,
    setsid,
  );
}

/** The dialler shares only its network with the command, which can neither see it nor use its channel to us. */
function withDialler(node: string, port: number | undefined): string[] {
  return shell(
    `"$1" -e "$2" "$3" >/dev/null 2>&1 ${TRACE_FD}>&- &
    shift 3
    unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE
    exec "$@"`,
    ...[node, DIALLER_SCRIPT, String(port)],
  );
}

/** Runs the rest on a copy of bounded size. What comes back has no special files and no set-id bits. */
function onCopyOf(folder: string, maxFiles: number, isRoot: boolean): string[] {
  const copy = 'cp -RP --preserve=mode,timestamps,links';
  return shell(`set -e
    ${copy} ${folder}/. ${TREE_COPY}
    ${isRoot ? `chown -RhP ${NOBODY}:${NOBODY} ${TREE_COPY}` : ''}
    "$@"
    chmod -R u=rwX,go=rX,a-s ${TREE_COPY}
    find ${TREE_COPY} ! -type f ! -type d ! -type l -delete
    if [ "$(find ${TREE_COPY} -printf . | wc -c)" -gt ${maxFiles} ]; then
      echo 'sandbox: it left more than ${maxFiles} files' >&2
      exit 1
    fi
    find ${folder} -mindepth 1 -delete
    ${copy} ${TREE_COPY}/. ${folder}`);
}
