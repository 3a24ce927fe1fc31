import type { JudgedRemote } from '../engine/remotes.js';
import type { Server } from '../engine/subject.js';
import type { Finding, Report } from '../report.js';
import { cardFindings, escalationFindings, listingFindings, provenanceFindings } from './about-claims.js';
import { packageFindings } from './about-packages.js';
import { probeFindings, statusFindings } from './about-probes.js';
import { remoteFindings } from './about-remotes.js';
import {
  exposureFindings,
  illFormedTextFindings,
  poisoningFindings,
  toolFindings,
  unreadTextFindings,
} from './about-tools.js';
import { FINDINGS } from './catalogue.js';

export const MAX_FINDINGS_PER_CODE = 20;

interface Case {
  readonly server: Server;
  readonly remotes: readonly JudgedRemote[];
  readonly best: JudgedRemote | undefined;
  readonly report: Report;
}

/** A report's findings, gravest first. */
export function findingsOf({ server, remotes, best, report }: Case): Finding[] {
  const subjects = remotes.flatMap(({ subject }) => subject ?? []);
  return ordered([
    ...statusFindings(report, best?.subject),
    ...subjects.flatMap(({ endpoint }) => packageFindings(server.observation, endpoint)),
    ...subjects.flatMap(probeFindings),
    ...subjects.flatMap(poisoningFindings),
    ...subjects.flatMap(unreadTextFindings),
    ...subjects.flatMap(illFormedTextFindings),
    ...toolFindings(best?.subject?.tools() ?? []),
    ...exposureFindings(report.exposure),
    ...(best ? remoteFindings(remotes, best) : []),
    ...cardFindings(report.card),
    ...provenanceFindings(report.provenance),
    ...listingFindings(report.listing),
    ...escalationFindings(server.changeLog.serious()),
  ]);
}

const CODES = Object.keys(FINDINGS);

function ordered(findings: readonly Finding[]): Finding[] {
  const byCode = new Map<string, Map<string, Finding>>();
  for (const item of findings)
    byCode.set(item.code, (byCode.get(item.code) ?? new Map()).set(item.message, item));
  return CODES.flatMap((code) => bounded([...(byCode.get(code)?.values() ?? [])]));
}

function bounded(alike: Finding[]): Finding[] {
  const last = alike[MAX_FINDINGS_PER_CODE];
  if (!last) return alike;
  const message = `And ${alike.length - MAX_FINDINGS_PER_CODE} more of this kind.`;
  return [...alike.slice(0, MAX_FINDINGS_PER_CODE), { ...last, message }];
}
