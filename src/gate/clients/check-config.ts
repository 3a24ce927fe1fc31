import { judge, ourFault } from '../../../scoring/index.js';
import type { Observation } from '../../../scoring/observation/observation.js';
import type { Report } from '../../../scoring/report.js';
import { InputError } from '../../common/errors.js';
import { entryFindings } from '../declared-server.js';
import type { GateFinding } from '../findings.js';
import { assertOneOrigin } from '../given-credentials.js';
import { describeLaunch } from '../launch/launch.js';
import { packageOf } from '../launch/package-of.js';
import { redactLaunch } from '../launch/redact-launch.js';
import type { Package } from '../lock/lock-file.js';
import {
  type LaunchObserver,
  observeEach,
  type ReadServerOptions,
  whyNotStarted,
} from '../observe-launch.js';
import { type EntryStanding, entryStanding, whyForbidden } from '../policy/entry-standing.js';
import type { Policy } from '../policy/policy.js';
import { policyFindings, scoreFindings } from '../policy/policy-findings.js';
import { toolCollisions } from '../server-findings.js';
import type { ClientName } from './client-places.js';
import { type ClientConfig, type ConfigEntry, pickEntries } from './read-client-config.js';

interface Outcome {
  readonly state: 'checked' | 'not_started' | 'unchecked' | 'not_understood' | 'disabled';
  readonly reason?: string;
  readonly report: Report | null;
}

export interface CheckedServer extends Outcome {
  readonly name: string;
  readonly project: string | null;
  readonly line: number;
  /** The URL or the command line, without its secrets. */
  readonly target: string | null;
  readonly package: Package | null;
  /** Findings about the config file. The server's own findings are in its report. */
  readonly findings: GateFinding[];
}

export interface ConfigCheck {
  readonly file: string;
  readonly client: ClientName | null;
  readonly servers: CheckedServer[];
}

interface ContactOptions extends ReadServerOptions {
  /** With this, the file is only read, and each server is given this reason. */
  readonly whyNoContact?: string;
  readonly onObserved?: (name: string, observation: Observation) => void;
}

/** Probes and scores each server of a client's file, and reports what is wrong in the file itself. */
export async function checkConfig(
  config: ClientConfig,
  options: ContactOptions & { readonly only?: readonly string[]; readonly policy?: Policy },
): Promise<ConfigCheck> {
  const entries = pickEntries(config, options.only);
  if (options.credentials) assertOneOrigin(entries.map(({ launch, disabled }) => (disabled ? null : launch)));
  const { policy, env } = options;
  const now = new Date();
  const checked = await observeEach(entries, options, async (entry, observe) => {
    const standing = policy && (await entryStanding(policy, entry.name, entry, { env, now }));
    const whyNoContact = whyForbidden(standing) ?? options.whyNoContact;
    const outcome = await outcomeOf(entry, observe, { ...options, whyNoContact });
    const breaches = standing ? heldTo(policy, entry.name, standing, outcome.report, now) : [];
    return { ...entry, outcome, breaches, tools: outcome.report?.tools?.map(({ name }) => name) ?? [] };
  });
  const servers = checked.map((entry) => {
    const launch = entry.launch && redactLaunch(entry.launch);
    return {
      name: entry.name,
      project: entry.project,
      line: entry.line,
      target: launch && describeLaunch(launch),
      package: packageOf(launch) ?? null,
      findings: [...entry.breaches, ...entryFindings(config, entry), ...toolCollisions(entry, checked)],
      ...entry.outcome,
    };
  });
  return { file: config.path, client: config.client, servers };
}

function heldTo(
  policy: Policy,
  name: string,
  standing: EntryStanding,
  report: Report | null,
  now: Date,
): GateFinding[] {
  return [
    ...policyFindings(policy, name, report?.tools ?? [], standing, now),
    ...(typeof report?.score === 'number' ? scoreFindings(policy, name, report.score, now) : []),
  ];
}

async function outcomeOf(
  entry: ConfigEntry,
  observe: LaunchObserver,
  options: ContactOptions,
): Promise<Outcome> {
  const { name, launch, folder, disabled, problem } = entry;
  const without = (state: Outcome['state'], reason?: string) => ({ state, reason, report: null });
  if (disabled) return without('disabled', 'the file switches it off');
  if (launch === null) return without('not_understood', problem);
  const refusal = options.whyNoContact ?? whyNotStarted(launch, options);
  if (refusal) return without('not_started', refusal);
  try {
    const { observation } = await observe(launch, folder, options);
    options.onObserved?.(name, observation);
    const report = judge({ ...observation, name }, options);
    const fault = report.status === 'throttled' ? null : ourFault(observation, report);
    return fault === null
      ? { state: 'checked', report }
      : without('unchecked', `the fault was ours: ${fault}`);
  } catch (error) {
    if (error instanceof InputError) return without('unchecked', error.message);
    throw error;
  }
}
