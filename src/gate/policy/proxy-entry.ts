import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { PACKAGE_ROOT } from '../../../registry/check.js';
import { InputError } from '../../common/errors.js';
import type { Launch, LocalLaunch } from '../launch/launch.js';
import { runnerCallOf } from '../launch/package-of.js';
import { DEFAULT_LOCK_PATH } from '../lock/lock-file.js';
import { packageNamesOf } from './package-names.js';
import type { Policy } from './policy.js';
import { findPolicyFile, readPolicy } from './read-policy.js';

export const ASSAY_SCRIPT = join(PACKAGE_ROOT, 'bin', 'assay.js');

const ASSAY_ON_PATH = /^(?:mcp-)?assay(?:\.cmd)?$/;
const TEXT = { type: 'string' } as const;
const OPTIONS = { policy: TEXT, lock: TEXT, server: TEXT, overrides: TEXT };
const NODE = /(?:^|[/\\])node(?:\.exe)?$/;

/** The proxy's own arguments, when the program that a launch starts is `assay proxy` itself. */
export function proxyArgumentsOf(launch: Launch): readonly string[] | undefined {
  if (launch.kind !== 'stdio') return undefined;
  const [subcommand, ...rest] = assayArgumentsOf(launch) ?? [];
  if (subcommand !== 'proxy') return undefined;
  return rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
}

/** A file that is merely named `assay` does not count: it must be the one that is running now. */
function assayArgumentsOf(launch: LocalLaunch): readonly string[] | undefined {
  if (ASSAY_ON_PATH.test(launch.command)) return launch.args;
  if (packageNamesOf(launch).includes('npm:mcp-assay')) {
    const call = runnerCallOf(launch);
    return ASSAY_ON_PATH.test(call?.bin ?? 'assay') ? call?.args : undefined;
  }
  const [program = '', ...args] = NODE.test(launch.command) ? launch.args : [launch.command, ...launch.args];
  try {
    return realpathSync(resolve(launch.cwd ?? '.', program)) === realpathSync(ASSAY_SCRIPT)
      ? args
      : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a config's entry starts the proxy with the same rules, so that it blocks what they forbid. */
export async function isGuardedBy(policy: Policy, name: string, launch: Launch): Promise<boolean> {
  const args = proxyArgumentsOf(launch);
  if (!args || launch.kind !== 'stdio') return false;
  const { values } = parseArgs({ args: [...args], options: OPTIONS, strict: false });
  // Under another name or with other labels, the proxy may come to another verdict.
  if ((values.server ?? name) !== name || values.overrides !== undefined) return false;
  const pathOf = (path: string | boolean) => resolve(launch.cwd ?? '.', String(path));
  try {
    const path = values.policy
      ? pathOf(values.policy)
      : findPolicyFile(pathOf(values.lock ?? DEFAULT_LOCK_PATH));
    return isDeepStrictEqual(await readPolicy(path), policy);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
