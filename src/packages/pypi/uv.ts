import { existsSync, realpathSync } from 'node:fs';
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { markUsed } from '../cache.js';
import type { Allowance } from '../fetching/allowance.js';
import { ourFault, refused, theirFault } from '../fetching/failures.js';
import { InstallerProgram, publishable, withScratch } from '../fetching/programs.js';
import { type InstallSettings, PackageError, type TreeMember } from '../types.js';
import type { PypiRequest } from './request.js';

/** The one wheel that is installed for a member of the tree. */
export interface PinnedWheel extends TreeMember {
  readonly filename: string;
  readonly url: string;
  readonly sha256: string;
  /** 0 when the index does not say. */
  readonly size: number;
  readonly yanked?: { readonly reason?: string };
}

/** The sandbox sees the system's Python, and none from pyenv, conda or uv. */
const SYSTEM_PYTHONS = ['/usr/bin/python3', '/usr/local/bin/python3'];

/** The parts that we read of a `pylock.toml` (PEP 751). uv lists only the wheels that fit the interpreter. */
const lockSchema = z.object({
  packages: z.array(
    z.object({
      name: z.string().regex(/^[a-z\d][a-z\d-]*$/),
      version: z.string().optional(),
      wheels: z
        .array(
          z.object({
            url: z.string().optional(),
            path: z.string().optional(),
            size: z.number().default(0),
            hashes: z.record(z.string(), z.string()),
          }),
        )
        .default([]),
    }),
  ),
});

export class Uv {
  /** Users and censuses have separate cache folders, so that a census never sees a private package. */
  readonly cacheFolder: string;
  readonly #program: InstallerProgram;
  readonly #python: string;
  readonly #request: PypiRequest;
  readonly #options: readonly string[];

  constructor(request: PypiRequest, settings: InstallSettings) {
    this.cacheFolder = resolve(settings.cacheDir, `pypi-${settings.askedBy}`);
    this.#program = new InstallerProgram('uv', settings);
    this.#python = systemPython();
    this.#request = request;
    const config = settings.askedBy === 'census' ? ['--no-config'] : [];
    this.#options = ['--no-python-downloads', '--no-progress', ...config];
  }

  /** Resolves the tree from the index's metadata. */
  async lock(allowance: Allowance): Promise<PinnedWheel[]> {
    const cache = join(this.cacheFolder, 'metadata');
    const { stdout, stderr } = await withScratch(this.cacheFolder, async (scratch) => {
      await writeFile(join(scratch, 'wanted.in'), `${this.#request.requirement}\n`);
      const args = [
        ...['pip', 'compile', 'wanted.in', '--format', 'pylock.toml', '--only-binary', ':all:'],
        ...['--python', this.#python, '--cache-dir', cache, ...this.#indexOption(), ...this.#options],
      ];
      await markUsed(cache);
      return this.#program.run({ args, scratch, failure: uvFailure }, allowance);
    });
    return lockSchema.parse(parse(stdout.toString())).packages.map((locked) => pin(locked, stderr));
  }

  /**
   * Makes a virtual environment in `folder`, with exactly these wheels. They are taken from `wheelFolder` if it
   * is given, and otherwise from the index.
   */
  async install(
    wheels: readonly PinnedWheel[],
    { folder, scratch, wheelFolder }: { folder: string; scratch: string; wheelFolder?: string },
    allowance: Allowance,
  ): Promise<void> {
    const cache = join(scratch, 'cache');
    const run = (...own: string[]) => {
      const args = [...own, '--cache-dir', cache, ...this.#options];
      return this.#program.run({ args, scratch, watched: [cache], failure: uvFailure }, allowance);
    };
    const lines = wheels.map(({ name, version, sha256 }) => `${name}===${version} --hash=sha256:${sha256}\n`);
    await writeFile(join(scratch, 'pinned.txt'), lines.join(''));
    // Installing from a relocatable environment makes the scripts work at `/app` too.
    await run('venv', 'template', '--relocatable', '--no-project', '--python', this.#python);
    await run(
      ...['pip', 'install', '-r', 'pinned.txt', '--require-hashes', '--no-deps', '--only-binary', ':all:'],
      ...[
        '--no-compile-bytecode',
        '--link-mode',
        'hardlink',
        '--python',
        join(scratch, 'template'),
        '--prefix',
        folder,
      ],
      ...(wheelFolder ? ['--offline', '--no-index', '--find-links', wheelFolder] : this.#indexOption()),
    );
    await makeEnvironment(folder, this.#python);
  }

  #indexOption(): string[] {
    return this.#request.index ? [`--default-index=${this.#request.index}`] : [];
  }
}

/**
 * Turns installed wheels into a virtual environment. Done any earlier, a wheel's file could be written through the
 * links to the host's Python, and its `.pth` files would run whenever uv started that Python.
 */
async function makeEnvironment(folder: string, python: string): Promise<void> {
  await mkdir(join(folder, 'bin'), { recursive: true });
  await writeFile(
    join(folder, 'pyvenv.cfg'),
    `home = ${dirname(python)}\ninclude-system-site-packages = false\n`,
  );
  for (const link of ['python', 'python3'].map((name) => join(folder, 'bin', name))) {
    await rm(link, { recursive: true, force: true });
    await symlink(python, link);
  }
}

function systemPython(): string {
  const paths = SYSTEM_PYTHONS.filter(existsSync).map((path) => realpathSync(path));
  const python = paths.find((path) => path.startsWith('/usr/'));
  if (python) return python;
  const message = 'this package needs python3 in /usr/bin, which this machine lacks';
  throw new PackageError('no_sandbox', `${message}: run \`sudo apt-get install python3\``);
}

function pin({ name, version, wheels }: z.infer<typeof lockSchema>['packages'][number], warnings: string) {
  // A compiled wheel is preferred to a pure one, as installers do.
  const wheel = wheels.find(({ url, path }) => !(url ?? path)?.endsWith('-any.whl')) ?? wheels[0];
  const url = wheel?.url ?? wheel?.path;
  if (!wheel || !url || !version)
    throw new PackageError('unsupported', `${name} is not a wheel on the index`);
  const filename = decodeURIComponent(url.replace(/[?#].*/, '')).replace(/^.*[/\\]/s, '');
  const sha256 = wheel.hashes.sha256?.toLowerCase() ?? '';
  if (!/^[\da-f]{64}$/.test(sha256)) throw refused(`the index gives no SHA-256 hash for ${name} ${version}`);
  const warning = warnings
    .split(/^warning: /m)
    .find((text) => text.startsWith(`\`${name}==${version}\` is yanked`));
  const yanked = warning === undefined ? undefined : { reason: /\(reason: "(.*)"\)/s.exec(warning)?.[1] };
  return { name, version, filename, url, sha256, size: wheel.size, yanked };
}

/** uv has no error codes, so its words are read. Words that we don't know put the fault on us. */
function uvFailure(stderr: string): PackageError {
  const error = stderr.slice(Math.max(0, stderr.search(/^error:/m)));
  const says = (pattern: RegExp) => pattern.test(error.replace(/\s+/g, ' '));
  const message = publishable(error.replace(/^\s*(error|cause):/gm, '').replace(/Consider adding.*/s, ''));
  if (says(/was included as a URL dependency/)) return refused(message);
  if (says(/Hash mismatch/)) return ourFault(message);
  if (says(/The wheel is invalid|Invalid Wheel-Version/)) return theirFault(message);
  if (!says(/No solution found/)) return ourFault(message);
  if (says(/could not be queried|403 Forbidden|network was disabled|index lookups were disabled/)) {
    return ourFault(`the index could not be read: ${publishable(error.replace(/^.*?hint:/s, ''))}`);
  }
  if (says(/no usable wheels/)) {
    return new PackageError(
      'unsupported',
      `it would have to be built from source, which runs its code: ${message}`,
    );
  }
  if (says(/no wheels with a matching|does not satisfy Python|requires Python/)) {
    return new PackageError('unsupported', `it has no wheels for this machine's Python: ${message}`);
  }
  return theirFault(message);
}
