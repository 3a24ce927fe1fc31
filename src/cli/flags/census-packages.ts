import { access } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../common/errors.js';
import { type CensusPackageOptions, DEFAULT_PACKAGE_CONCURRENCY } from '../../pipeline/run-options.js';
import {
  addPackageOptions,
  addPackagesSwitch,
  type PackageFlags,
  packageOptionsOf,
  refusePackageOptions,
} from './packages.js';
import { integerBetween, refuseOptions } from './parsers.js';

const NEEDS_SWITCH = 'is for packages: give --packages too';

export interface CensusPackageFlags extends PackageFlags {
  readonly packageConcurrency?: number;
}

/** The package flags of `run`, `serve --schedule` and `worker`. */
export function addCensusPackageFlags(command: Command): Command {
  return addPackageOptions(addPackagesSwitch(command))
    .option(
      '--package-concurrency <n>',
      `packages installed and started at once (default: ${DEFAULT_PACKAGE_CONCURRENCY})`,
      integerBetween(1, 256),
    )
    .hook('preAction', () => {
      if (command.opts<CensusPackageFlags>().packages) return;
      refusePackageOptions(command, NEEDS_SWITCH);
      refuseOptions(command, NEEDS_SWITCH, (option) => option.name() === 'package-concurrency');
    });
}

/** `undefined` without `--packages`. */
export async function censusPackageOptionsOf(
  flags: CensusPackageFlags,
): Promise<CensusPackageOptions | undefined> {
  if (!flags.packages) return undefined;
  const options = { ...packageOptionsOf(flags), concurrency: flags.packageConcurrency };
  if (flags.advisories === undefined || flags.advisories === 'osv') return options;
  // Checked now, long before a scheduled run needs it. Absolute, since a worker has another working folder.
  await access(flags.advisories).catch(() => {
    throw new InputError(`--advisories: there is no file or folder ${flags.advisories}`);
  });
  return { ...options, advisories: resolve(flags.advisories) };
}
