import { gapOf } from '../engine/sources.js';
import type { Subject } from '../engine/subject.js';
import { labelOf } from '../observation/endpoint-key.js';
import type { NotProbedReason } from '../observation/observation.js';
import type { FailureCause, ProbeFailure } from '../observation/probe-result.js';
import { PROBE_IDS, PROBES, type ProbeId } from '../observation/probes.js';
import { LIST_PROBES } from '../observation/read-list.js';
import { capitalised, clip } from '../quote.js';
import type { Finding, Report } from '../report.js';
import { isDead } from '../status.js';
import { finding } from './catalogue.js';

const WHY_NOT_PROBED: Readonly<Record<string, string>> = {
  package_only: 'It is published only as a package, and packages were not asked for in this check.',
  no_endpoint: 'Its listing names no HTTP or HTTPS address that a client could use.',
  templated_url: 'Its URL has variables that a user must fill in, and we guess no value.',
  private_address: 'Its address is not public.',
  opted_out: 'Its owner asked not to be probed.',
  skipped: 'Probing was skipped in this run.',
  package_not_started: 'Its package did not start, so its tools were not seen.',
} satisfies Record<NotProbedReason, string>;

const LIMITS: Partial<Record<FailureCause, string>> = {
  timeout: 'time',
  too_large: 'size',
  too_deep: 'nesting',
  too_many_pages: 'pages',
  too_many_items: 'items',
  too_many_redirects: 'redirects',
};

/** Why a server is anything but live. */
export function statusFindings({ status, reason, listing }: Report, subject: Subject | undefined): Finding[] {
  if (status === 'not_probed') return [finding('not_probed', WHY_NOT_PROBED[reason ?? ''] ?? '')];
  if (status === 'empty') return [finding('nothing_listed', 'It lists no tools, prompts or resources.')];
  if (status === 'live' || !subject) return [];
  const cause = status === 'throttled' ? status : reason;
  const [probe, failure] = failuresOf(subject).find(([, result]) => result.cause === cause) ?? [];
  if (!probe || !failure) return [];
  if (isDead(status)) return [finding(status, describe(probe, failure))];

  const turnedAway = finding(status, describe(probe, failure, 'was turned away'));
  const remote = listing?.remotes.find(({ url }) => url === subject.endpoint.url);
  const undeclared =
    reason === 'auth_required' &&
    remote?.headers.length === 0 &&
    subject.value('resourceMetadata') === null &&
    !subject.value('issuerMetadata')?.document;
  if (!undeclared) return [turnedAway];
  const message = 'The listing declares no header, and no OAuth metadata was found.';
  return [turnedAway, finding('credentials_undeclared', message)];
}

/** The caps and guards that an endpoint ran into, and the faults of its lists. */
export function probeFindings(subject: Subject): Finding[] {
  const several = subject.server.observation.endpoints.length > 1;
  const where = several ? ` (at ${clip(labelOf(subject.endpoint))})` : '';
  const findings = [...failuresOf(subject).flatMap(stoppedBy), ...listFindings(subject)];
  return findings.map(([code, message]) => finding(code, message + where));
}

type Note = Parameters<typeof finding>;

function stoppedBy([probe, failure]: [ProbeId, ProbeFailure]): Note[] {
  if (failure.cause === 'private_address')
    return [['private_address', describe(probe, failure, 'was stopped')]];
  const limit = LIMITS[failure.cause];
  return limit ? [['limit_reached', describe(probe, failure, `went past the limit on ${limit}`)]] : [];
}

function listFindings(subject: Subject): Note[] {
  if (subject.seen.handshake.state !== 'ok') return [];
  return LIST_PROBES.flatMap((probe): Note[] => {
    const result = subject.seen[probe];
    const title = capitalised(PROBES[probe].title);
    if (result.state === 'missing') return [];
    if (result.state === 'failed') {
      return gapOf(subject, probe)?.kind === 'failed' ? [['list_failed', describe(probe, result)]] : [];
    }
    const { cursorLoop, declared, served } = result.value;
    if (cursorLoop) return [['cursor_loop', `${title} repeated a cursor. Each item is counted once.`]];
    const unserved = declared && !served && probe !== 'resourceTemplates';
    return unserved ? [['list_not_served', `${title} is declared, but the method was not found.`]] : [];
  });
}

function failuresOf({ endpoint, seen }: Subject): [ProbeId, ProbeFailure][] {
  return PROBE_IDS.flatMap((probe): [ProbeId, ProbeFailure][] => {
    const result = endpoint.probes[probe];
    if (result.state !== 'failed' || seen[probe].state === 'ok') return [];
    return result.fault === 'theirs' || result.cause === 'private_address' ? [[probe, result]] : [];
  });
}

function describe(probe: ProbeId, { cause, detail }: ProbeFailure, what = `failed (${cause})`): string {
  return `${capitalised(PROBES[probe].title)} ${what}: ${clip(detail)}`;
}
