import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { type FileHandle, open, readFile, writeFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { findProgram } from '../common/process/find-program.js';

/** The programs that the sandbox needs, and the package that has each. */
const PACKAGE_OF = {
  bwrap: 'bubblewrap',
  strace: 'strace',
  prlimit: 'util-linux',
  setpriv: 'util-linux',
  setsid: 'util-linux',
  unshare: 'util-linux',
  nsenter: 'util-linux',
} as const;

const INSTALLERS = {
  'apt-get': 'apt-get install',
  dnf: 'dnf install',
  pacman: 'pacman -S',
  zypper: 'zypper install',
  apk: 'apk add',
};

type ProgramName = keyof typeof PACKAGE_OF;
export type HostPrograms = Readonly<Record<ProgramName, string>>;

export function platformProblem(platform: NodeJS.Platform): string | undefined {
  if (platform === 'linux') return undefined;
  if (platform === 'win32')
    return 'the sandbox needs Linux, and this is Windows: run `wsl --install`, and in it `sudo apt-get install bubblewrap strace`';
  const name = platform === 'darwin' ? 'macOS' : platform;
  return `the sandbox needs Linux, and this is ${name}: start a Linux machine with \`brew install lima && limactl start\`, and in it run \`sudo apt-get install bubblewrap strace\``;
}

export function findPrograms(path: string): { programs: HostPrograms } | { problem: string } {
  const locate = (name: string) => findProgram(name, path);
  const found = Object.entries(PACKAGE_OF).map(([name, from]) => ({ name, from, file: locate(name) }));
  const missing = found.filter(({ file }) => file === undefined);
  if (missing.length === 0)
    return { programs: Object.fromEntries(found.map(({ name, file }) => [name, file])) as HostPrograms };
  const install = Object.entries(INSTALLERS).find(([name]) => locate(name))?.[1] ?? INSTALLERS['apt-get'];
  const names = missing.map(({ name }) => name).join(', ');
  const packages = [...new Set(missing.map(({ from }) => from))].join(' ');
  return {
    problem: `the sandbox needs ${names}, which this machine lacks: run \`sudo ${install} ${packages}\``,
  };
}

/** Adds the likely remedy to what a failed self-test printed. */
export function explainRefusal(output: string, inContainer = isInContainer()): string {
  const said = output.trim().split('\n').at(-1) ?? '';
  return `the sandbox does not work here (${said}): ${remedyFor(output, inContainer)}`;
}

function remedyFor(output: string, inContainer: boolean): string {
  if (/(unknown|unrecognized|invalid) option/i.test(output))
    return 'it needs bubblewrap 0.8, strace 5.3 and util-linux 2.35 or later, as in Debian 12 and Ubuntu 24.04';
  if (/shared libraries|execvp node/.test(output))
    return "this Node needs libraries from outside /usr; use your distribution's Node or an official build";
  if (inContainer)
    return 'a container refuses user namespaces by default; start it with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`';
  if (/ptrace/i.test(output)) return 'tracing is refused; run `sudo sysctl kernel.yama.ptrace_scope=1`';
  return 'user namespaces seem to be refused; run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0` on Ubuntu, or `sudo sysctl user.max_user_namespaces=15000 kernel.unprivileged_userns_clone=1` elsewhere';
}

const isInContainer = () =>
  ['/.dockerenv', '/run/.containerenv', '/run/secrets/kubernetes.io'].some(existsSync);

/**
 * A user namespace in which every user is itself. Root can mount there and then become another user, which in
 * a container it otherwise can't: it lacks CAP_SYS_ADMIN.
 */
export async function openRootNamespace({ unshare }: HostPrograms): Promise<FileHandle> {
  const holder = spawn(unshare, ['--user', '/bin/sh', '-c', 'echo; read -r _'], { env: {} });
  try {
    const refusal = text(holder.stderr);
    await Promise.race([once(holder.stdout, 'data'), once(holder, 'close')]);
    if (holder.exitCode !== null) throw new Error(await refusal);
    for (const map of ['uid_map', 'gid_map']) {
      const own = await readFile(`/proc/self/${map}`, 'utf8');
      await writeFile(`/proc/${holder.pid}/${map}`, own.replace(/^ *(\d+) +\d+/gm, '$1 $1'));
    }
    return await open(`/proc/${holder.pid}/ns/user`);
  } finally {
    holder.kill('SIGKILL');
  }
}

/** What our own parent left open. Node closes only the low-numbered ones when it starts a program. */
export function inheritedDescriptors(): number[] {
  const closeOnExec = 0o2000000;
  return readdirSync('/proc/self/fdinfo')
    .map(Number)
    .filter((descriptor) => {
      try {
        const info = readFileSync(`/proc/self/fdinfo/${descriptor}`, 'latin1');
        return (Number.parseInt(/^flags:\s*(\d+)/m.exec(info)?.[1] ?? '0', 8) & closeOnExec) === 0;
      } catch {
        // It was closed after the folder was read.
        return false;
      }
    });
}
