import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';
import { MEBIBYTE } from '../common/units.js';
import { type Decoy, PROJECT_FOLDER } from './decoys.js';
import type { SandboxedCommand } from './types.js';

const USER_ID = '1000';
const HOSTNAME = 'sandbox';
export const SCRATCH_BYTES = String(64 * MEBIBYTE);
const NODE_PREFIX = '/opt/node';
const NPM = 'lib/node_modules/npm';
const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
/** What install scripts need to build an addon offline. */
const NODE_GYP_VARIABLES = {
  PATH: `${NODE_PREFIX}/bin:${SYSTEM_PATH}:${NODE_PREFIX}/${NPM}/node_modules/@npmcli/run-script/lib/node-gyp-bin`,
  npm_config_node_gyp: `${NODE_PREFIX}/${NPM}/node_modules/node-gyp/bin/node-gyp.js`,
  npm_config_nodedir: NODE_PREFIX,
  CC: 'gcc',
  CXX: 'g++',
};
/** Programs and libraries only: `/usr/src` and `/usr/local/etc` often hold an application and its secrets. */
const SYSTEM_FILES = [
  ...['bin', 'sbin', 'lib', 'lib64'].flatMap((name) => [`/${name}`, `/usr/${name}`]),
  ...['libexec', 'include', 'share', 'local/bin', 'local/lib', 'local/include'].map((name) => `/usr/${name}`),
  ...['alternatives', 'ld.so.cache', 'ssl/certs'].map((name) => `/etc/${name}`),
];
/** Each is a mount, and bwrap takes longer for every further one. */
const MAX_IMAGE_MOUNTS = 1000;

/** How the launcher hands things to bwrap. */
export interface LayoutSources {
  /** Where bwrap finds the command's folder. */
  readonly folder: string;
  /** Where bwrap finds a path of the host, which the unprivileged user may be unable to reach. */
  reach(path: string): string;
  /** A descriptor from which bwrap reads the text. */
  descriptorOf(text: string): string;
}

export function homeOf({ files, env }: SandboxedCommand): string {
  const own = files.kind === 'image' ? /^\/(root|home\/\w[\w.-]*)$/.exec(env?.HOME ?? '')?.[0] : undefined;
  return own ?? '/home/user';
}

/** bwrap's options for all that the command sees: its user, files and variables. */
export function layoutOf(
  command: SandboxedCommand,
  decoys: readonly Decoy[],
  sources: LayoutSources,
): string[] {
  const { files } = command;
  const home = homeOf(command);
  const planted = new Map([
    ...Object.entries(etcFiles(home)),
    ...decoys.map(({ file, content }) => [join(home, file), content] as const),
  ]);
  // Every folder above a decoy is a mount, so that it can't be renamed and the decoy opened under another path.
  const scratch = new Set(['/tmp', '/dev/shm', home]);
  for (const { file } of decoys)
    for (let folder = dirname(file); folder !== '.'; folder = dirname(folder))
      scratch.add(join(home, folder));

  return [
    ...['--uid', USER_ID, '--gid', USER_ID, '--hostname', HOSTNAME, '--proc', '/proc', '--dev', '/dev'],
    ...[...scratch].sort().flatMap((folder) => ['--size', SCRATCH_BYTES, '--tmpfs', folder]),
    ...[...planted].flatMap(([path, text]) => ['--ro-bind-data', sources.descriptorOf(text), path]),
    ...(files.kind === 'image'
      ? imageMounts(files.folder, sources.folder, [...scratch, ...planted.keys()])
      : [
          ...systemMounts(),
          ...nodeMounts(sources),
          files.writable ? '--bind' : '--ro-bind',
          sources.folder,
          '/app',
        ]),
    ...['--remount-ro', '/dev', '--remount-ro', '/', '--chdir', command.cwd ?? join(home, PROJECT_FOLDER)],
    '--clearenv',
    ...Object.entries(variablesOf(command, home)).flatMap((variable) => ['--setenv', ...variable]),
  ];
}

function variablesOf({ files, env }: SandboxedCommand, home: string): Record<string, string> {
  const isTree = files.kind === 'tree';
  return {
    PATH: isTree ? `${NODE_PREFIX}/bin:${SYSTEM_PATH}` : SYSTEM_PATH,
    LANG: 'C.UTF-8',
    USER: 'user',
    ...Object.fromEntries(Object.entries(env ?? {}).filter(([name]) => /^[^=]+$/.test(name))),
    ...(isTree && files.writable && NODE_GYP_VARIABLES),
    HOME: home,
  };
}

function etcFiles(home: string): Record<string, string> {
  return {
    '/etc/passwd': `user:x:${USER_ID}:${USER_ID}::${home}:/bin/sh\n`,
    '/etc/group': `user:x:${USER_ID}:\n`,
    '/etc/hosts': `127.0.0.1 localhost ${HOSTNAME}\n::1 localhost\n`,
    '/etc/nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files dns\n',
    // Nothing listens there: a query fails at once, and the trace shows its name.
    '/etc/resolv.conf': 'nameserver 127.0.0.1\n',
  };
}

function systemMounts(): string[] {
  return SYSTEM_FILES.filter(existsSync).flatMap((path) =>
    lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path],
  );
}

/** This Node, its headers and its npm, without whatever else is installed beside them. */
function nodeMounts({ reach }: LayoutSources): string[] {
  const node = realpathSync(process.execPath);
  const prefix = dirname(dirname(node));
  const parts = ['include/node', NPM].filter((part) => existsSync(join(prefix, part)));
  const commands = parts.includes(NPM) ? ['npm', 'npx'] : [];
  return [
    ...['--ro-bind', reach(node), `${NODE_PREFIX}/bin/node`],
    ...parts.flatMap((part) => ['--ro-bind', reach(join(prefix, part)), join(NODE_PREFIX, part)]),
    ...commands.flatMap((name) => [
      '--symlink',
      `../${NPM}/bin/${name}-cli.js`,
      `${NODE_PREFIX}/bin/${name}`,
    ]),
  ];
}

/**
 * Mounts an image entry by entry around our own paths, and not whole. So it needs no mount points, we write
 * nothing into it, and none of its links is followed: one that stands in our way is left out.
 */
function imageMounts(root: string, source: string, ours: readonly string[]): string[] {
  const mountsIn = (folder: string): string[][] =>
    readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (path === '/proc' || path === '/dev') return [];
      if (ours.some((own) => own === path || own.startsWith(`${path}/`)))
        return entry.isDirectory() && !isPlanted(path) ? mountsIn(path) : [];
      if (entry.isSymbolicLink()) return [['--symlink', readlinkSync(join(root, path)), path]];
      return entry.isDirectory() || entry.isFile() ? [['--ro-bind-try', join(source, path), path]] : [];
    });
  const isPlanted = (path: string) => path !== '/tmp' && !ours.some((own) => own.startsWith(`${path}/`));
  const mounts = mountsIn('/');
  if (mounts.length > MAX_IMAGE_MOUNTS)
    throw new Error(
      `the image has more than ${MAX_IMAGE_MOUNTS} entries in /, /etc, /tmp and its home folder`,
    );
  return mounts.flat();
}
