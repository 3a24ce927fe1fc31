// What the terminal and the site both say of a report.

import { definitionOf, HIGH_RISK_CAPABILITIES } from '../../../classifier/capabilities/index.js';
import type { Classification, Risk } from '../../../classifier/types.js';
import { CAPS } from '../../../scoring/engine/caps.js';
import { PACKAGE_OUTCOME_WORDS } from '../../../scoring/findings/about-packages.js';
import { PROBES, type ProbeId } from '../../../scoring/observation/probes.js';
import type { CardComparison, Provenance, Report, Severity } from '../../../scoring/report.js';
import { SEVERITIES } from '../../../scoring/report-terms.js';
import { causeWords, statusWords } from './status-words.js';
import { visibleLine } from './visible-text.js';
import { counted, listed, moment, sentence, spelledOut } from './wording.js';

const RISK_ORDER: readonly Risk[] = ['high', 'medium', 'unknown', 'low'];

/** Labels that are never shown without their quote. */
export const ACCUSATIONS: ReadonlySet<string> = new Set([
  'poisoned',
  ...HIGH_RISK_CAPABILITIES,
  'annotation_conflict',
]);

/** Orders tools: poisoned ones first, then from high risk to low. */
export function byRisk(a: Classification, b: Classification): number {
  return Number(b.poisoned) - Number(a.poisoned) || RISK_ORDER.indexOf(a.risk) - RISK_ORDER.indexOf(b.risk);
}

/** What the status means, and its cause. */
export function statusSentence({ status, reason, package: best }: Report): string {
  const wasNotTried = best && ['known_malware', 'unsupported', 'no_sandbox'].includes(best.outcome);
  if (reason === 'package_not_started' && wasNotTried)
    return `Its package ${PACKAGE_OUTCOME_WORDS[best.outcome]}.`;
  const words = statusWords(status, reason);
  const isExplained = reason === status || words !== statusWords(status);
  return words.meaning + (reason && !isExplained ? ` ${sentence(visibleLine(causeWords(reason)))}` : '');
}

export function staleSentence({ lastAttempt }: Report): string {
  if (!lastAttempt) return 'A later attempt told us nothing.';
  return sentence(
    `The attempt of ${moment(lastAttempt.at)} told us nothing: ${visibleLine(causeWords(lastAttempt.cause))}`,
  );
}

/** Empty when no credential was sent. */
export function signInSentence({ signedIn }: Report): string {
  if (signedIn === undefined) return '';
  return signedIn
    ? 'We signed in with credentials. A client with others, or with none, may be shown other tools.'
    : 'We sent credentials, and the server did not let us in.';
}

/** Which results were not probed tonight, and when they were. Empty when all are tonight's. */
export function carriedSentence({ carried = [] }: Report): string {
  const titleOf = (id: string) => (Object.hasOwn(PROBES, id) ? PROBES[id as ProbeId].title : visibleLine(id));
  return carried
    .map(
      ({ observedAt, probes }) => `Carried over from ${moment(observedAt)}: ${listed(probes.map(titleOf))}.`,
    )
    .join(' ');
}

/** A stored report may name a cap that today's method no longer has. */
export function capSentence(id: string): string {
  return CAPS.find((cap) => cap.id === id)?.means ?? sentence(spelledOut(id));
}

/** The findings that make the risk high, whatever the tools can do. */
const PACKAGE_RISKS = [
  ['known_malware', 'A package of it matches a record of malware.'],
  ['decoy_read', 'A package of it opened or echoed a decoy credential.'],
] as const;

/** What the risk comes from. */
export function riskSentences(report: Report): string[] {
  const found = PACKAGE_RISKS.filter(([wanted]) => report.findings.some(({ code }) => code === wanted));
  return [...found.map(([, words]) => words), ...toolSentences(report)];
}

function toolSentences(report: Report): string[] {
  if (report.capabilities === null) return ['We did not see its tools, so we cannot say what they do.'];
  const tools = report.tools ?? [];
  const countOf = (effect: string) => tools.filter((tool) => tool.effect === effect).length;
  const deeds = report.capabilities.map((capability) => definitionOf(capability).summary);
  if (countOf('destructive') > 0) deeds.push('delete or overwrite data');
  else if (countOf('write') > 0 && deeds.length === 0) deeds.push('change data');
  if (countOf('read') > 0 && deeds.length === 0) deeds.push('read data');

  const sentences: string[] = [];
  if (deeds.length > 0) sentences.push(`Its tools can ${listed(deeds)}.`);
  if (report.tools?.length === 0 && deeds.length === 0) sentences.push('It lists no tools.');
  if (countOf('unknown') > 0)
    sentences.push(`We cannot tell the effect of ${counted(countOf('unknown'), 'tool')}.`);
  const poisoned = tools.filter((tool) => tool.poisoned).length;
  if (poisoned > 0) sentences.push(`Text in ${counted(poisoned, 'tool')} matches our rules for poisoning.`);
  if (report.exposure?.combined)
    sentences.push('Together they reach private data, untrusted content and a way out.');
  return sentences;
}

export function cardSentence({
  status,
  reason,
  compared,
  namingConvention,
  differences,
}: CardComparison): string {
  if (status === 'missing') return `Not compared. ${reason ? sentence(spelledOut(reason)) : ''}`.trim();
  const basis =
    compared === 'names' ? 'tool names alone, which is all that the card gives' : 'tool names and schemas';
  const verdict = `${status === 'ok' ? 'No differences' : counted(differences.length, 'difference')} in ${basis}.`;
  if (!namingConvention) return verdict;
  const { card, live } = namingConvention;
  return `${verdict} The card spells names in ${visibleLine(card)}, and the server in ${visibleLine(live)}.`;
}

export function provenanceSentence({ status, comparedFields }: Provenance): string {
  const fields = listed(comparedFields.map(spelledOut));
  return {
    missing: 'Not compared: no field is given by two of the listing, the card and the handshake.',
    ok: `Its descriptions of itself agree on ${fields}.`,
    warning: `Compared on ${fields}. These disagree:`,
  }[status];
}

/** Orders findings from errors to notices. */
export function bySeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

const FUNNEL_STEPS = [
  ['discovered', 'Discovered'],
  ['hasRemote', 'Has a remote'],
  ['hasEndpoint', 'Remote or package'],
  ['probed', 'Probed'],
  ['answersMcp', 'Answers MCP'],
  ['toolsListed', 'Tools listed'],
  ['strong', 'Strong'],
] as const;

/** Each step holds the next, so the second counts packages too once any were looked at. */
export function funnelSteps({ hasRemote, hasEndpoint }: Record<'hasRemote' | 'hasEndpoint', number>) {
  const unused = hasEndpoint > hasRemote ? 'hasRemote' : 'hasEndpoint';
  return FUNNEL_STEPS.filter(([step]) => step !== unused);
}
