import { dirname, resolve } from 'node:path';
import { nameOf } from '../../json/values.js';
import type { DiffSide } from '../../scoring/diff/index.js';
import { canonicalJson } from '../../scoring/digest.js';
import { plainToolsOf, wasReadPlainly } from '../../scoring/drift/surface.js';
import { judge, ourFault, surfaceOf } from '../../scoring/index.js';
import type { Observation } from '../../scoring/observation/observation.js';
import { InputError } from '../common/errors.js';
import { readSurfaceFile } from '../common/files/tool-file.js';
import { REDACTED } from '../common/secrets/index.js';
import { causeWords } from '../common/text/status-words.js';
import type { DeclaredServer } from './declared-server.js';
import { finding, type GateFinding } from './findings.js';
import { assertOneOrigin, mergeCredentials, withPaths } from './given-credentials.js';
import { type Installed, wasRead } from './lock/lock-file.js';
import type { MatchedServer } from './match-servers.js';
import { type LaunchObserver, observeEach, type ReadServerOptions, whyNotStarted } from './observe-launch.js';
import {
  installedOf,
  packageReportFindings,
  whyPackageDidNotStart,
  withLockedHosts,
} from './sandboxed/package-results.js';

/** A server's tools, prompts and instructions, and the OAuth scopes that they were read with. */
export interface ServerDefinitions extends DiffSide {
  readonly scopes: readonly string[];
  readonly installed?: Installed;
  readonly clientCapabilities?: string[];
  /** The tools that a client without capabilities is shown. Read for a new lock, and for a lock that was made by one. */
  readonly plainTools?: readonly unknown[];
  /** The names of the tools that such a client is not shown. */
  readonly capableOnlyTools?: string[];
}

/** A server's definitions and score, or why they could not be read. */
type ReadResult = { readonly findings: GateFinding[] } & (
  | { readonly definitions: ServerDefinitions; readonly score: number | null }
  | { readonly definitions: null; readonly reason: string; readonly installed?: Installed }
);

export interface ReadServer extends MatchedServer {
  /** Absent for a server that its config file has removed or disabled. */
  readonly current?: ReadResult;
}

export interface GateOptions extends ReadServerOptions {
  readonly lockPath: string;
}

/** Reads each server, except one that has a `whyNoContact`. */
export function readServers<Match extends MatchedServer & { readonly whyNoContact?: string }>(
  matches: readonly Match[],
  purpose: 'to_lock' | 'to_verify',
  options: GateOptions,
): Promise<(Match & ReadServer)[]> {
  const contacted = matches.filter(({ declared, whyNoContact }) => !declared?.disabled && !whyNoContact);
  if (options.credentials) assertOneOrigin(contacted.map(({ declared }) => declared?.launch));
  return observeEach(matches, options, async (match, observe): Promise<Match & ReadServer> => {
    const { declared, locked, whyNoContact } = match;
    if (!declared || declared.disabled) return match;
    if (whyNoContact) return { ...match, current: unreadable(declared.problem ?? whyNoContact) };
    const kept = withPaths(declared.credentials ?? {}, (path) => resolve(dirname(options.lockPath), path));
    const credentials = mergeCredentials(kept, options.credentials);
    const sandbox = options.sandbox || declared.sandboxed;
    const runCommands = options.runCommands || declared.typed;
    const alsoPlainTools = purpose === 'to_lock' || (wasRead(locked) && wasReadPlainly(locked));
    const current = await readServer(match.name, declared, observe, {
      ...options,
      credentials,
      sandbox,
      runCommands,
      alsoPlainTools,
    });
    if (!current.definitions?.installed) return { ...match, current };
    const installed = withLockedHosts(current.definitions.installed, locked);
    return { ...match, current: { ...current, definitions: { ...current.definitions, installed } } };
  });
}

async function readServer(
  name: string,
  server: DeclaredServer,
  observe: LaunchObserver,
  options: ReadServerOptions,
): Promise<ReadResult> {
  const { source, launch, folder, problem } = server;
  if (problem !== undefined) return unreadable(problem);
  const refusal = launch && whyNotStarted(launch, options);
  if (refusal) return unreadable(refusal);
  try {
    if (source.kind === 'tool_list') {
      const saved = await readSurfaceFile(resolve(folder, source.path));
      return { definitions: { ...saved, scopes: [] }, score: null, findings: [] };
    }
    if (launch === null) return unreadable('the lock file does not say how to reach it');
    const { observation, hadSecrets, scopes, withheld } = await observe(launch, folder, options);
    const findings = withheld.map((what) =>
      finding('credential_withheld', `It was tried without ${what}.`, { subject: what }),
    );
    const current = readResultOf({ ...observation, name }, scopes, options);
    if (hadSecrets && current.definitions) findings.push(...echoFindings(current.definitions));
    return { ...current, findings: [...findings, ...current.findings] };
  } catch (error) {
    if (error instanceof InputError) return unreadable(error.message);
    throw error;
  }
}

function unreadable(reason: string): ReadResult {
  return { definitions: null, reason, findings: [] };
}

function readResultOf(
  observation: Observation,
  scopes: readonly string[],
  options: ReadServerOptions,
): ReadResult {
  const [endpoint] = observation.endpoints;
  const surface = endpoint && surfaceOf(observation, endpoint);
  const report = judge(observation, options);
  const [installed, findings] = [installedOf(report), packageReportFindings(report)];
  if (!endpoint || !surface) {
    const reason = whyPackageDidNotStart(report) ?? whyUnread(observation);
    return { definitions: null, reason, installed, findings };
  }
  const { tools, prompts, instructions, clientCapabilities } = surface;
  const plainTools = plainToolsOf(endpoint);
  const plainNames = new Set((plainTools ?? tools).map(nameOf));
  const capableOnlyTools = tools.map(nameOf).filter((name) => !plainNames.has(name));
  const score = ourFault(observation, report) === null ? report.score : null;
  return {
    definitions: {
      tools,
      prompts,
      instructions,
      scopes,
      installed,
      clientCapabilities,
      plainTools,
      capableOnlyTools,
    },
    score,
    findings,
  };
}

function echoFindings({ tools }: ServerDefinitions): GateFinding[] {
  return tools
    .filter((tool) => canonicalJson(tool).includes(REDACTED))
    .map(nameOf)
    .map((name) =>
      finding('credential_in_tool', `The tool ${name} repeats a credential that it was given.`, {
        subject: name,
      }),
    );
}

function whyUnread({ endpoints: [endpoint] }: Observation): string {
  const results = endpoint?.probed ? [endpoint.probes.handshake, endpoint.probes.tools] : [];
  const failure = results.find((result) => result.state === 'failed');
  return failure ? `${causeWords(failure.cause)} (${failure.detail})` : 'its tools could not be listed';
}
