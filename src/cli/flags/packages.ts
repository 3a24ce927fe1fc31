import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../../common/errors.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import { MEBIBYTE } from '../../common/units.js';
import type { Environment } from '../../net/index.js';
import { namesPackage, packageTarget } from '../../probes/packages/package-target.js';
import type { PackageOptions, PackageTarget } from '../../probes/packages/types.js';
import { numberBetween, refuseOptions, repeated } from './parsers.js';
import { parseVariables, splitOperands, type TargetOptions } from './target.js';

const FLAG_NAMES = ['npm-registry', 'pypi-index', 'allow-registry', 'advisories', 'cache-dir', 'cache-size'];
const NOT_FOR_A_PACKAGE = [
  'header',
  'cert',
  'key',
  'ca',
  'client-id',
  'client-secret-env',
  'scope',
  'issuer',
  'wrap',
];

/** What `addPackageOptions` and `addPackagesSwitch` add to a command's options. */
export interface PackageFlags {
  readonly packages?: boolean;
  readonly npmRegistry?: string;
  readonly pypiIndex?: string;
  readonly allowRegistry?: readonly string[];
  readonly advisories?: string;
  readonly cacheDir?: string;
  /** In MiB. */
  readonly cacheSize?: number;
}

/** Adds `--packages`, for a command that reads listings. */
export function addPackagesSwitch(command: Command): Command {
  return command.option('--packages', 'also install listed packages, and start them in a sandbox');
}

/** Adds the flags that say where packages and advisories come from, and where downloads are kept. */
export function addPackageOptions(command: Command): Command {
  return command
    .option('--npm-registry <url>', "fetch npm packages from here (default: npm's own setting)", parseUrl)
    .option('--pypi-index <url>', 'fetch Python packages from this simple index', parseUrl)
    .option('--allow-registry <host>', 'let a listing choose this registry too (repeatable)', repeated)
    .option(
      '--advisories <osv|path>',
      "match packages against OSV's records: `osv`, or a zip, folder or file",
    )
    .option('--cache-dir <folder>', 'keep downloads here (default: mcp-assay in XDG_CACHE_HOME or ~/.cache)')
    .option(
      '--cache-size <MiB>',
      'the most that the cache keeps; the longest unused goes first (default: 2048)',
      numberBetween(0, 2 ** 30),
    );
}

export function packageOptionsOf(flags: PackageFlags): PackageOptions {
  const { npmRegistry, pypiIndex, allowRegistry, advisories, cacheDir, cacheSize } = flags;
  const cacheBytes = cacheSize === undefined ? undefined : Math.round(cacheSize * MEBIBYTE);
  return { npmRegistry, pypiIndex, allowedRegistries: allowRegistry, advisories, cacheDir, cacheBytes };
}

/** Refuses the flags of `addPackageOptions` where no package will be installed. */
export function refusePackageOptions(command: Command, reason: string): void {
  refuseOptions(command, reason, (option) => FLAG_NAMES.includes(option.name()));
}

/** The target of `npm:NAME`, with `--env` and the arguments after `--`; `undefined` when no package was named. */
export function parsePackageTarget(command: Command, env: Environment): PackageTarget | undefined {
  const { operands, commandLine } = splitOperands(command);
  const [operand] = operands;
  if (operand === undefined || !namesPackage(operand)) return undefined;
  if (operands.length > 1) throw new InputError('expected one package; put its arguments after --');
  refuseOptions(command, 'is not for a package', (option) => NOT_FOR_A_PACKAGE.includes(option.name()));
  const variables = parseVariables(command.opts<TargetOptions>().env ?? [], env);
  return packageTarget(operand, { args: commandLine, env: variables });
}

function parseUrl(text: string): string {
  if (isHttpUrl(text)) return text;
  throw new InvalidArgumentError('Expected a URL such as https://packages.example.com/.');
}
