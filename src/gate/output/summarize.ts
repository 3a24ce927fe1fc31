import { clip } from '../../../scoring/quote.js';
import type { PackageReport, Report } from '../../../scoring/report.js';
import { groupedBy } from '../../common/grouped-by.js';
import { START_UP_ALONE } from '../../common/text/package-words.js';
import { causeWords, statusWords } from '../../common/text/status-words.js';
import { counted, firstFew } from '../../common/text/wording.js';
import type { CheckedServer, ConfigCheck } from '../clients/check-config.js';
import type { Installed } from '../lock/lock-file.js';
import type { LockedOutcome } from '../lock/next-entry.js';
import type { LockResult } from '../lock/update-lock.js';
import { whyPackageDidNotStart } from '../sandboxed/package-results.js';
import type { Verification, VerifiedServer, VerifyStatus } from '../verify/verification.js';
import type { GateServerSummary, Summary, SummaryFinding, SummaryTone } from './summary.js';

const TONE_OF_STATUS: Readonly<Record<VerifyStatus, SummaryTone>> = {
  passed: 'good',
  failed: 'bad',
  unchecked: 'unknown',
};
const SHOWN_HASH_LENGTH = 19;
const MAX_NAMED = 3;
const NO_DRIFT = { gained: [], changes: [], proxyRefuses: [] };

export function summarizeVerification(verification: Verification): Summary {
  const { status, failOn, lock, policy, servers, warnings } = verification;
  const refused = servers.reduce((sum, { proxyRefuses }) => sum + proxyRefuses.length, 0);
  const rules = `${lock}${policy === null ? '' : ` and ${policy}`}, failing at ${failOn}`;
  const advice = [
    refused > 0 && `\`assay proxy\` would refuse ${counted(refused, 'tool')}.`,
    servers.some(({ changes }) => changes.length > 0) &&
      'Once a change is reviewed, `assay lock --accept SERVER[/TOOL]` accepts it.',
  ];
  return {
    command: 'verify',
    headline: `${status}: ${tally(servers)} (against ${rules})`,
    tone: TONE_OF_STATUS[status],
    failOn,
    servers: servers.map((server) => ({
      ...server,
      tone: TONE_OF_STATUS[server.status],
      detail: verifiedDetail(server),
      unchecked: server.reason,
    })),
    notes: warnings,
    advice: advice.filter((line) => line !== false),
  };
}

export function summarizeLock({ lock, written, servers }: LockResult): Summary {
  return {
    command: 'lock',
    headline: `${lock} was ${written ? 'written' : 'not written'}: ${tally(servers)}`,
    tone: servers.some(({ status }) => status === 'unchecked') ? 'unknown' : 'good',
    servers: servers.map((server) => ({
      ...server,
      tone: server.status === 'unchecked' ? 'unknown' : 'neutral',
      detail: lockedDetail(server),
      unchecked: server.reason,
      location: { file: lock, line: 1 },
      proxyRefuses: [],
    })),
    notes: servers.flatMap(({ name, launchChanges }) => launchChanges.map((change) => `${name}: ${change}`)),
  };
}

export function summarizeConfigCheck({ file, client, servers }: ConfigCheck): Summary {
  const summaries = servers.map((server) => checkedSummary(server, file));
  return {
    command: 'check',
    headline: `${file}${client === null ? '' : ` (${client})`}: ${tally(summaries)}`,
    tone: summaries.some(({ tone }) => tone === 'unknown') ? 'unknown' : 'neutral',
    servers: summaries,
    notes: servers.some(({ report }) => report?.package?.tries.length) ? [START_UP_ALONE] : [],
  };
}

/** One server's whole report. Its results point at the first line of `file`, if there is one. */
export function summarizeReport(
  report: Report,
  ofCommand: readonly SummaryFinding[],
  file: string | undefined,
): Summary {
  const isLive = report.status === 'live';
  const server: GateServerSummary = {
    ...NO_DRIFT,
    name: report.name,
    status: statusWords(report.status, report.reason).label,
    tone: isLive ? 'good' : 'unknown',
    detail: reportDetail(report),
    touched: report.package && touchedWords(report.package),
    unchecked: isLive ? undefined : whyNotLive(report, report.status),
    location: file === undefined ? undefined : { file, line: 1 },
    findings: [...ofCommand, ...report.findings],
  };
  return {
    command: 'check',
    headline: tally([server]),
    tone: isLive ? 'neutral' : 'unknown',
    servers: [server],
    notes: report.package?.tries.length ? [START_UP_ALONE] : [],
  };
}

function verifiedDetail({ compared, level, changes, score, installed }: VerifiedServer): string {
  const prompts = compared?.prompts ? ` and ${counted(compared.prompts, 'prompt')}` : '';
  return clauses(
    installed && versionWords(installed),
    compared && `${counted(compared.tools, 'tool')}${prompts} compared`,
    level && (changes.length === 0 ? 'no change' : `${counted(changes.length, 'change')}, at worst ${level}`),
    score !== null && `score ${score}`,
  );
}

function lockedDetail({ status, tools, capabilities, installed }: LockedOutcome): string {
  if (tools === null) return status === 'disabled' ? 'only what starts it is locked' : '';
  if (status === 'unchecked') return `the lock keeps its ${counted(tools, 'tool')}`;
  return clauses(installed && versionWords(installed), counted(tools, 'tool'), capabilities?.join(', '));
}

function versionWords({ version, integrity }: Installed): string {
  return `version ${version} (${integrity.slice(0, SHOWN_HASH_LENGTH)}…)`;
}

function checkedSummary(
  { name, line, target, state, reason, report, findings }: CheckedServer,
  file: string,
): GateServerSummary {
  const isOff = state === 'disabled';
  const isLive = report?.status === 'live';
  return {
    ...NO_DRIFT,
    name,
    status: report ? statusWords(report.status, report.reason).label : state.replaceAll('_', ' '),
    tone: isOff ? 'neutral' : isLive ? 'good' : 'unknown',
    detail: clauses(
      target,
      report?.package?.version && `version ${report.package.version}`,
      report && reportDetail(report),
    ),
    touched: report?.package && touchedWords(report.package),
    unchecked: isOff || isLive ? undefined : (reason ?? whyNotLive(report, state)),
    location: { file, line },
    findings: [...findings, ...(report?.findings.filter(isShownInSummary) ?? [])],
  };
}

function whyNotLive(report: Report | null, state: string): string {
  return (report && whyPackageDidNotStart(report)) ?? causeWords(report?.reason ?? report?.status ?? state);
}

/** `package_needs_input` says that the entry as it is written may not start. */
function isShownInSummary({ severity, code }: Report['findings'][number]): boolean {
  return severity === 'error' || code === 'package_needs_input';
}

function touchedWords({ tries, hosts, programs, decoys }: PackageReport): string | undefined {
  if (tries.length === 0) return undefined;
  const some = (label: string, items: readonly string[]) =>
    items.length > 0 && `${label}: ${firstFew(items, MAX_NAMED)}`;
  const words = clauses(
    some('hosts', hosts),
    some(
      'programs',
      programs.map((line) => clip(line, 60)),
    ),
    some(
      'decoys',
      decoys.map(({ how, path }) => `${how} ${path}`),
    ),
  );
  return words || 'no host, program or decoy credential';
}

function reportDetail({ score, ceiling, coverage, risk, tools, capabilities }: Report): string {
  return clauses(
    score !== null && `score ${score} (ceiling ${ceiling}, coverage ${Math.floor((coverage ?? 0) * 100)}%)`,
    tools && counted(tools.length, 'tool'),
    `risk ${risk}${capabilities?.length ? ` (${capabilities.join(', ')})` : ''}`,
  );
}

/** `3 servers, 2 passed, 1 failed`. */
function tally(servers: readonly { readonly status: string }[]): string {
  const counts = groupedBy(servers, ({ status }) => status).map(
    (group) => `${group.length} ${group[0].status}`,
  );
  return [counted(servers.length, 'server'), ...counts].join(', ');
}

function clauses(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('; ');
}
