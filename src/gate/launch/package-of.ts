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
const FROM_REPOSITORY = /:\/\/|^(?:github|gitlab|bitbucket):/;
const EXACT_VERSION = /^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;

/** The package that a launch fetches and runs, when it goes through a runner such as npx, uvx or docker. */
export function packageOf(launch: Launch | null): Package | undefined {
  const found = launch?.kind === 'stdio' ? findPackage(launch) : undefined;
  if (!found || LOCAL_PATH.test(found.spec)) return undefined;
  return { ecosystem: found.ecosystem, ...parseSpec(found.ecosystem, found.spec) };
}

/** `index` is that of the argument that names the package. */
export function findPackage({ command, args }: LocalLaunch) {
  // On Windows, clients start npx through `cmd /c`.
  const skipped = programOf(command) === 'cmd' && args[0]?.toLowerCase() === '/c' ? 2 : 0;
  const [program = '', ...rest] = [command, ...args].slice(skipped);
  const words = [programOf(program), ...rest];
  for (const runner of RUNNERS) {
    const start = runner.starts
      .map((text) => text.split(' '))
      .find((opening) => opening.every((word, index) => word === words[index]));
    const found = start && specIn(args, skipped + start.length - 1, runner);
    if (found) return { ecosystem: runner.ecosystem, ...found };
  }
  return undefined;
}

function programOf(command: string): string {
  return (command.split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/\.(?:exe|cmd|bat)$/, '');
}

function specIn(args: readonly string[], from: number, runner: Runner) {
  for (let index = from; index < args.length; index++) {
    const argument = args[index] ?? '';
    if (!argument.startsWith('-')) return { index, spec: argument };
    const [, option = '', joined] = /^([^=]*)(?:=(.*))?$/s.exec(argument) ?? [];
    if (runner.packageOptions.includes(option)) {
      return joined === undefined
        ? { index: index + 1, spec: args[index + 1] ?? '' }
        : { index, spec: joined };
    }
    if (joined === undefined && runner.takesValue(option)) index++;
  }
  return undefined;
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
