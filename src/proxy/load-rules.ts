import { existsSync } from 'node:fs';
import type { Level } from '../../scoring/diff/index.js';
import { overridesFor } from '../../scoring/tools/apply-override.js';
import { InputError } from '../common/errors.js';
import { readOverrides } from '../common/files/overrides-file.js';
import {
  DEFAULT_LOCK_PATH,
  findLockedServer,
  findPolicyFile,
  type LockedServer,
  type LockFile,
  type Policy,
  patternNeedingServerName,
  readLockFile,
  readPolicy,
} from '../gate/index.js';
import type { Target } from '../mcp/index.js';
import type { DriftPolicy, ProxyRules } from './settings.js';

export interface RuleOptions {
  /** The lock file. By default `assay.lock.json`, if there is one and it knows the upstream. */
  readonly lock?: string;
  readonly server?: string;
  /** The policy file. By default the one beside the lock file. */
  readonly policy?: string;
  readonly failOn?: Level;
  readonly driftPolicy?: DriftPolicy;
  readonly requireCheck?: boolean;
  /** A file of corrections to labels. */
  readonly overrides?: string;
}

/** Reads the lock file and the policy. Whatever was asked for by name must be there. */
export async function loadRules(target: Target, options: RuleOptions): Promise<ProxyRules> {
  const lockPath = options.lock ?? DEFAULT_LOCK_PATH;
  const lock = options.lock !== undefined || existsSync(lockPath) ? await readLockFile(lockPath) : undefined;
  const locked = lock && serverIn(lock, options.server ?? target);
  if (
    lock &&
    !locked &&
    (options.lock ?? options.server ?? options.failOn ?? options.driftPolicy) !== undefined
  ) {
    const wanted = options.server === undefined ? 'for this upstream' : `named "${options.server}"`;
    const names = lock.servers.map(({ name }) => `"${name}"`).join(', ') || 'none';
    throw new InputError(`${lockPath} has no entry ${wanted}; --server NAME picks one (it has ${names})`);
  }
  if (options.requireCheck && !locked) {
    throw new InputError('--require-check needs a lock file with an entry for this upstream');
  }
  const policy = await readPolicy(options.policy ?? findPolicyFile(lockPath));
  const serverName = locked?.name ?? options.server ?? '';
  assertNamed(policy, serverName);
  const given = options.overrides === undefined ? [] : await readOverrides(options.overrides);
  const overrides = overridesFor(serverName || (target.kind === 'http' ? target.url : ''), given);
  if (given.length > 0 && overrides.length === 0) {
    throw new InputError(
      `${options.overrides} has no override for this server: name it as in the lock file, by --server or by its URL, or as *`,
    );
  }
  return {
    overrides,
    locked,
    policy,
    serverName,
    failOn: options.failOn ?? policy.failOn,
    driftPolicy: options.driftPolicy ?? 'fail_closed',
    requireCheck: options.requireCheck ?? false,
  };
}

function assertNamed(policy: Policy, serverName: string): void {
  const pattern = serverName === '' ? patternNeedingServerName(policy) : undefined;
  if (pattern !== undefined) {
    throw new InputError(
      `the policy has a rule for "${pattern}", so it needs this server's name: give --server NAME`,
    );
  }
}

function serverIn(lock: LockFile, wanted: Target | string): LockedServer | undefined {
  // A saved tool list names no upstream, so alone in a file it stands for any.
  const [only, ...others] = lock.servers;
  const fitsAny = typeof wanted !== 'string' && only?.launch === null && others.length === 0;
  return fitsAny ? only : findLockedServer(lock, wanted);
}
