import { resolve } from 'node:path';
import { nameOf } from '../../json/values.js';
import type { DiffSide } from '../../scoring/diff/index.js';
import { canonicalJson } from '../../scoring/digest.js';
import { judge, ourFault, surfaceOf } from '../../scoring/index.js';
import type { Observation } from '../../scoring/observation/observation.js';
import { InputError } from '../common/errors.js';
import { readSurfaceFile } from '../common/files/tool-file.js';
import { REDACTED } from '../common/secrets/index.js';
import { causeWords } from '../common/text/status-words.js';
import type { DeclaredServer } from './declared-server.js';
import { finding, type GateFinding } from './findings.js';
import { type LookOptions, NOT_STARTED, observeLaunch } from './observe-launch.js';

/** What a server offers now. */
export interface Offer extends DiffSide {
  readonly scopes: readonly string[];
}

export type Sighting = { readonly findings: GateFinding[] } & (
  | { readonly offer: Offer; readonly score: number | null }
  | { readonly offer: null; readonly reason: string }
);

/** Reads a server whole, or says why it could not. This is the one place that lets `lock` or `verify` start a command. */
export async function lookAt(server: DeclaredServer, options: LookOptions): Promise<Sighting> {
  const { source, launch, folder, problem } = server;
  if (problem !== undefined) return unseen(problem);
  if (launch?.kind === 'stdio' && !server.typed && !options.runCommands) return unseen(NOT_STARTED);
  try {
    if (source.kind === 'tool_list') {
      const saved = await readSurfaceFile(resolve(folder, source.path));
      return { offer: { ...saved, scopes: [] }, score: null, findings: [] };
    }
    if (launch === null) return unseen('the lock file does not say how to reach it');
    const { observation, hadSecrets, scopes, withheld } = await observeLaunch(launch, folder, options);
    const findings = withheld.map((what) =>
      finding('credential_withheld', `It was tried without ${what}.`, { subject: what }),
    );
    const sighting = sightingOf(observation, scopes);
    if (hadSecrets && sighting.offer) findings.push(...echoFindings(sighting.offer));
    return { ...sighting, findings };
  } catch (error) {
    if (error instanceof InputError) return unseen(error.message);
    throw error;
  }
}

export function unseen(reason: string): Sighting {
  return { offer: null, reason, findings: [] };
}

function sightingOf(observation: Observation, scopes: readonly string[]): Sighting {
  const [endpoint] = observation.endpoints;
  const surface = endpoint && surfaceOf(observation, endpoint);
  if (!surface) return unseen(whyUnread(observation));
  const report = judge(observation);
  const { tools, prompts, instructions } = surface;
  const score = ourFault(observation, report) === null ? report.score : null;
  return { offer: { tools, prompts, instructions, scopes }, score, findings: [] };
}

function echoFindings({ tools }: Offer): GateFinding[] {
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
