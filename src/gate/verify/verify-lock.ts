import { existsSync } from 'node:fs';
import { type Level, worstLevel } from '../../../scoring/diff/index.js';
import { toolDigest } from '../../../scoring/digest.js';
import { overridesFor } from '../../../scoring/tools/apply-override.js';
import { InputError } from '../../common/errors.js';
import { unusedOverrideWords } from '../../common/files/overrides-file.js';
import { readText } from '../../common/files/read-text.js';
import { pathFromLock } from '../declared-server.js';
import { entriesOf, type LockFile, wasRead } from '../lock/lock-file.js';
import { byText, classificationsOf, definitionsOf } from '../lock/locked-definitions.js';
import { assertUnedited, parseLockFile } from '../lock/read-lock-file.js';
import { type GateTarget, type MatchedServer, matchLock, matchTarget } from '../match-servers.js';
import { type EntryStanding, entryStanding, whyForbidden } from '../policy/entry-standing.js';
import { unusedExceptions } from '../policy/policy-findings.js';
import { findPolicyFile, readPolicy } from '../policy/read-policy.js';
import { type GateOptions, readServers } from '../read-servers.js';
import type { ClassifiedServer } from '../server-findings.js';
import { lockLocator } from './lock-locator.js';
import type { Verification } from './verification.js';
import { declarationFailures, verifyServer } from './verify-server.js';

export const DEFAULT_FAIL_ON = 'breaking';
const STOPPED = 'nothing was started or contacted, as a server is not the one that was locked';

interface WithStanding {
  readonly standing: EntryStanding;
}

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

/** Reads the locked servers again, and checks them against the lock and the policy. */
export async function verifyLock(options: VerifyOptions): Promise<Verification> {
  const { lockPath, now = new Date() } = options;
  if (!existsSync(lockPath)) throw new InputError(`there is no ${lockPath}; \`assay lock TARGET\` makes one`);
  const text = await readText(lockPath);
  const lock = parseLockFile(text, lockPath);
  assertUnedited(lock, lockPath);
  const policyPath = options.policyPath ?? findPolicyFile(lockPath);
  const policy = await readPolicy(policyPath);
  const failOn = options.failOn ?? policy.failOn ?? DEFAULT_FAIL_ON;

  const matches = await chooseServers(lock, options);
  const switchedOn = await Promise.all(
    matches
      .filter((match) => !staysOff(match))
      .map(async (match) => ({
        ...match,
        standing: await entryStanding(policy, match.name, match.declared, { env: options.env, now }),
      })),
  );
  const toVerify = await readAndClassify(switchedOn, options);
  const rules = { policy, failOn, now, locate: lockLocator(lock, text, lockPath) };
  const servers = toVerify.map((match) => verifyServer(match, toVerify, rules, match.standing));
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
      ...(options.overrides ?? [])
        .filter((override) => !toVerify.some(({ overrides }) => overrides?.includes(override)))
        .map(unusedOverrideWords),
      ...matches.filter(staysOff).map(({ name }) => `${name} is switched off, and was not looked at.`),
      ...unusedExceptions(
        policy,
        entriesOf(lock).map(({ name }) => name),
        now,
      ),
    ],
  };
}

function staysOff(match: MatchedServer): boolean {
  return (
    match.declared?.disabled === true && !wasRead(match.locked) && declarationFailures(match).length === 0
  );
}

function sourcesOf(lock: LockFile): string[] {
  const paths = entriesOf(lock).flatMap(({ source }) => ('path' in source ? source.path : []));
  return [...new Set([...lock.configs, ...paths])];
}

async function chooseServers(
  lock: LockFile,
  { target, only, lockPath, env }: VerifyOptions,
): Promise<MatchedServer[]> {
  const all = target
    ? (await matchTarget(lock, target, { lockPath, env })).matches
    : await matchLock(lock, { lockPath, env });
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

async function readAndClassify(
  matches: readonly (MatchedServer & WithStanding)[],
  options: GateOptions,
): Promise<(ClassifiedServer & WithStanding)[]> {
  const mustStop = matches.some((match) => declarationFailures(match).length > 0);
  const toRead = matches.map((match) => ({
    ...match,
    whyNoContact: mustStop ? STOPPED : whyForbidden(match.standing),
  }));
  return (await readServers(toRead, 'to_verify', options)).map((server) => {
    const { locked, current } = server;
    // A server that cannot be read is still checked against the policy, using its locked tools.
    const known = current?.definitions ?? (current && wasRead(locked) ? definitionsOf(locked) : undefined);
    const given = overridesFor(server.name, options.overrides);
    const digests = given.length > 0 ? (known?.tools.map((tool) => toolDigest(tool)) ?? []) : [];
    const overrides = given.filter((override) => digests.includes(override.toolDigest));
    return { ...server, overrides, tools: known ? classificationsOf(known, overrides) : [] };
  });
}
