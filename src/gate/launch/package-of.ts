import type { Package } from '../lock/lock-file.js';
import type { Launch, LocalLaunch } from './launch.js';

interface Runner {
  readonly ecosystem: 'npm' | 'pypi' | 'oci';
  /** The words that come before its options, such as `docker run`. */
  readonly starts: readonly string[];
  /** Options whose value is the package. */
  readonly packageOptions: readonly string[];
  readonly takesValue: (option: string) => boolean;
}

interface RunnerOption {
  readonly name: string;
  /** Empty for a switch. */
  readonly value: string;
  /** The position of the value among the launch's arguments. */
  readonly index: number;
}

/** A command line of npx, uvx, docker or the like, taken apart. */
export interface RunnerCall {
  readonly ecosystem: Runner['ecosystem'];
  readonly options: readonly RunnerOption[];
  readonly packages: readonly Omit<RunnerOption, 'name'>[];
  /** The program to start, when an option such as `--from` names the package. */
  readonly bin?: string;
  /** What is passed on to the server. */
  readonly args: readonly string[];
}

const NPM_VALUE_OPTIONS =
  /^(?:-[cw]|--(?:registry|cache|prefix|userconfig|loglevel|workspace|node-options))$/;
const PYTHON_VALUE_OPTIONS =
  /^(?:-[pwicf]|--(?:python|with(?:-\w+)?|(?:default-|extra-)?index(?:-url)?|directory|project|env-file|pip-args|constraints|find-links|cache-dir|exclude-newer|prerelease|refresh-package))$/;
const CONTAINER_SWITCHES =
  /^(?:-[itdqP]+|--(?:rm|init|interactive|tty|detach|privileged|read-only|quiet|publish-all|no-healthcheck))$/;

const RUNNERS: readonly Runner[] = [
  {
    ecosystem: 'npm',
    starts: ['npx', 'bunx', 'pnpx', 'bun x', 'pnpm dlx', 'yarn dlx', 'npm exec', 'npm x'],
    packageOptions: ['-p', '--package'],
    takesValue: (option) => NPM_VALUE_OPTIONS.test(option),
  },
  {
    ecosystem: 'pypi',
    starts: ['uvx', 'uv tool run', 'pipx run'],
    packageOptions: ['--from', '--spec'],
    takesValue: (option) => PYTHON_VALUE_OPTIONS.test(option),
  },
  {
    ecosystem: 'oci',
    starts: ['docker run', 'docker container run', 'podman run', 'nerdctl run'],
    packageOptions: [],
    takesValue: (option) => /^(?:-\w|--[\w-]+)$/.test(option) && !CONTAINER_SWITCHES.test(option),
  },
];

const LOCAL_PATH = /^(?:[./~\\]|file:|[A-Za-z]:[\\/]|\$\{)/;
export const FROM_REPOSITORY = /:\/\/|^(?:github|gitlab|bitbucket):/;
const EXACT_VERSION = /^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;

/** The package that a launch fetches and runs, when it goes through a runner such as npx, uvx or docker. */
export function packageOf(launch: Launch | null): Package | undefined {
  const found = launch?.kind === 'stdio' ? findPackage(launch) : undefined;
  if (!found || LOCAL_PATH.test(found.spec)) return undefined;
  return { ecosystem: found.ecosystem, ...parseSpec(found.ecosystem, found.spec) };
}

/** `index` is that of the argument that names the package. */
export function findPackage(launch: LocalLaunch) {
  const call = runnerCallOf(launch);
  const named = call?.packages[0];
  return named && { ecosystem: call.ecosystem, spec: named.value, index: named.index };
}

export function runnerCallOf({ command, args }: LocalLaunch): RunnerCall | undefined {
  // On Windows, clients start npx through `cmd /c`.
  const skipped = programOf(command) === 'cmd' && args[0]?.toLowerCase() === '/c' ? 2 : 0;
  const [program = '', ...rest] = [command, ...args].slice(skipped);
  const words = [programOf(program), ...rest];
  for (const runner of RUNNERS) {
    const start = runner.starts
      .map((text) => text.split(' '))
      .find((opening) => opening.every((word, index) => word === words[index]));
    if (start) return parseCall(args, skipped + start.length - 1, runner, start[0] === 'npm');
  }
  return undefined;
}

function programOf(command: string): string {
  return (command.split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/\.(?:exe|cmd|bat)$/, '');
}

/** `npm exec PACKAGE -- ARGS` takes the dashes for itself; the other runners pass them on. */
function parseCall(args: readonly string[], from: number, runner: Runner, takesDashes: boolean): RunnerCall {
  const namesPackage = (name: string) => runner.packageOptions.includes(name);
  const options: RunnerOption[] = [];
  let index = from;
  for (; args[index]?.startsWith('-'); index++) {
    const [, name = '', joined] = /^([^=]*)(?:=(.*))?$/s.exec(args[index] ?? '') ?? [];
    const takesNext = joined === undefined && (namesPackage(name) || runner.takesValue(name));
    if (takesNext) index++;
    options.push({ name, value: (takesNext ? args[index] : joined) ?? '', index });
  }
  const [operand, ...after] = args.slice(index);
  const byOption = options.filter(({ name }) => namesPackage(name));
  const call = {
    ecosystem: runner.ecosystem,
    options,
    args: takesDashes && after[0] === '--' ? after.slice(1) : after,
  };
  if (byOption.length > 0) return { ...call, packages: byOption, bin: operand };
  return { ...call, packages: operand === undefined ? [] : [{ value: operand, index }] };
}

function parseSpec(ecosystem: Runner['ecosystem'], spec: string): Omit<Package, 'ecosystem'> {
  if (FROM_REPOSITORY.test(spec)) {
    const [, name = spec, commit = null] = /^(.*)[@#]([0-9a-f]{40})$/.exec(spec) ?? [];
    return { name, version: commit, pinned: commit !== null };
  }
  if (ecosystem === 'pypi') {
    const [, name = spec, operator, rest] = /^([\w.-]+)(?:\[.*\])? *(===?|@)? *(.*)$/s.exec(spec) ?? [];
    const version = rest || null;
    return { name, version, pinned: operator !== undefined && /^\d[\w.!+-]*$/.test(version ?? '') };
  }
  const form = ecosystem === 'npm' ? /^(@?[^@]+)@(.+)$/s : /^(.+)@(sha256:\w+)$|^(.+):([^/]+)$/s;
  const [name = spec, version = null] = form.exec(spec)?.slice(1).filter(Boolean) ?? [];
  return { name, version, pinned: EXACT_VERSION.test(version ?? '') || /^sha256:/.test(version ?? '') };
}
