import { existsSync } from 'node:fs';
import { type Level, worstLevel } from '../../../scoring/diff/index.js';
import { InputError } from '../../common/errors.js';
import { readText } from '../../common/files/read-text.js';
import { pathFromLock } from '../declared-server.js';
import { entriesOf, type LockFile, wasRead } from '../lock/lock-file.js';
import { byText, classificationsOf, offerOf } from '../lock/locked-offer.js';
import { assertUnedited, parseLockFile } from '../lock/read-lock-file.js';
import { unseen } from '../look-at.js';
import { type GateOptions, lookAtAll } from '../look-at-all.js';
import { type GateTarget, type Pair, pairLock, pairTarget } from '../pairing.js';
import { idleExceptions } from '../policy/policy-findings.js';
import { findPolicyFile, readPolicy } from '../policy/read-policy.js';
import { lockLocator } from './lock-locator.js';
import type { Verification } from './verification.js';
import { declarationFailures, type SightedPair, verifyServer } from './verify-server.js';

export const DEFAULT_FAIL_ON = 'breaking';
const STOPPED = 'nothing was started or contacted, as a server is not the one that was locked';

export interface VerifyOptions extends GateOptions {
  /** Verify this alone. A URL or a command also supplies the secrets that the lock left out. */
  readonly target?: GateTarget;
  /** Names in the lock. */
  readonly only?: readonly string[];
  /** Default: the policy file beside the lock, if any. */
  readonly policyPath?: string;
  /** Default: the policy's, or else `breaking`. */
  readonly failOn?: Level;
  readonly now?: Date;
}

/** Looks at the locked servers again, and holds them to the lock and the policy. */
export async function verifyLock(options: VerifyOptions): Promise<Verification> {
  const { lockPath, now = new Date() } = options;
  if (!existsSync(lockPath)) throw new InputError(`there is no ${lockPath}; \`assay lock TARGET\` makes one`);
  const text = await readText(lockPath);
  const lock = parseLockFile(text, lockPath);
  assertUnedited(lock, lockPath);
  const policyPath = options.policyPath ?? findPolicyFile(lockPath);
  const policy = await readPolicy(policyPath);
  const failOn = options.failOn ?? policy.failOn ?? DEFAULT_FAIL_ON;

  const pairs = await choosePairs(lock, options);
  const sighted = await sight(
    pairs.filter((pair) => !staysOff(pair)),
    options,
  );
  const rules = { policy, failOn, now, locate: lockLocator(lock, text, lockPath) };
  const servers = sighted.map((pair) => verifyServer(pair, sighted, rules));
  const levels = servers.flatMap(({ level }) => (level === null ? [] : { level }));
  const worst = (['failed', 'unchecked'] as const).find((status) =>
    servers.some((server) => server.status === status),
  );
  return {
    status: worst ?? 'passed',
    level: levels.length > 0 ? worstLevel(levels) : null,
    failOn,
    lock: lockPath,
    policy: policyPath ?? null,
    sources: sourcesOf(lock).map((path) => pathFromLock(path, lockPath)),
    servers,
    warnings: [
      ...pairs.filter(staysOff).map(({ name }) => `${name} is switched off, and was not looked at.`),
      ...idleExceptions(
        policy,
        entriesOf(lock).map(({ name }) => name),
        now,
      ),
    ],
  };
}

function staysOff(pair: Pair): boolean {
  return pair.declared?.disabled === true && !wasRead(pair.locked) && declarationFailures(pair).length === 0;
}

function sourcesOf(lock: LockFile): string[] {
  const paths = entriesOf(lock).flatMap(({ source }) => ('path' in source ? source.path : []));
  return [...new Set([...lock.configs, ...paths])];
}

async function choosePairs(lock: LockFile, { target, only, lockPath, env }: VerifyOptions): Promise<Pair[]> {
  const all = target
    ? (await pairTarget(lock, target, { lockPath, env })).pairs
    : await pairLock(lock, { lockPath, env });
  if (all.length === 0 && lock.configs.length === 0)
    throw new InputError(`${lockPath} has no servers to verify`);
  const unknown = only?.find((wanted) => !all.some(({ name }) => name === wanted));
  if (unknown !== undefined) {
    throw new InputError(
      `${lockPath} has no server named "${unknown}"; it has: ${all.map(({ name }) => name).join(', ')}`,
    );
  }
  return all.filter(({ name }) => only?.includes(name) ?? true).sort((a, b) => byText(a.name, b.name));
}

async function sight(pairs: readonly Pair[], options: GateOptions): Promise<SightedPair[]> {
  const mustStop = pairs.some((pair) => declarationFailures(pair).length > 0);
  const sightings = mustStop
    ? pairs.map(({ declared }) =>
        declared && !declared.disabled ? unseen(declared.problem ?? STOPPED) : undefined,
      )
    : await lookAtAll(pairs, options);
  return pairs.map((pair, index) => {
    const sighting = sightings[index];
    // A server that cannot be read is still held to the policy, by the tools that were locked.
    const known = sighting?.offer ?? (sighting && wasRead(pair.locked) ? offerOf(pair.locked) : undefined);
    return { ...pair, sighting, tools: known ? classificationsOf(known) : [] };
  });
}
