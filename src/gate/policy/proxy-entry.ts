import { resolve } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { InputError } from '../../common/errors.js';
import { startsAssay } from '../launch/behind-proxy.js';
import type { Launch } from '../launch/launch.js';
import { runnerCallOf } from '../launch/package-of.js';
import { DEFAULT_LOCK_PATH } from '../lock/lock-file.js';
import { packageNamesOf } from './package-names.js';
import type { Policy } from './policy.js';
import { findPolicyFile, readPolicy } from './read-policy.js';

const TEXT = { type: 'string' } as const;
const OPTIONS = { policy: TEXT, lock: TEXT, server: TEXT, overrides: TEXT };
const NODE = /(?:^|[/\\])node(?:\.exe)?$/;

/** The proxy's own arguments, when the program that a launch starts is `assay proxy` itself. */
export function proxyArgumentsOf(launch: Launch): readonly string[] | undefined {
  if (launch.kind !== 'stdio') return undefined;
  const [program = '', ...args] = NODE.test(launch.command) ? launch.args : [launch.command, ...launch.args];
  const fetched = packageNamesOf(launch).includes('npm:mcp-assay') ? runnerCallOf(launch)?.args : undefined;
  const [subcommand, ...rest] = fetched ?? (startsAssay(program) ? args : []);
  if (subcommand !== 'proxy') return undefined;
  return rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
}

/** Whether a config's entry starts the proxy with the same rules, so that it blocks what they forbid. */
export async function isGuardedBy(
  policy: Policy,
  name: string,
  launch: Launch,
  folder: string,
): Promise<boolean> {
  const args = proxyArgumentsOf(launch);
  if (!args || launch.kind !== 'stdio') return false;
  const { values } = parseArgs({ args: [...args], options: OPTIONS, strict: false });
  // Under another name or with other labels, the proxy may come to another verdict.
  if ((values.server ?? name) !== name || values.overrides !== undefined) return false;
  const pathOf = (path: string | boolean) => resolve(folder, launch.cwd ?? '.', String(path));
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
