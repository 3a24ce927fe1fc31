import {
  type AuditEvidence,
  type AuditProbe,
  type AuditReport,
  type TrustScore,
  WEIGHTS,
} from '../../audit/index.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { figure, listed, quoted, sentence, spelledOut } from '../../common/text/wording.js';
import type { Style } from '../context.js';
import { renderPlan } from './audit-plan.js';
import { INDENT, paragraph, section, table } from './layout.js';
import { bandMark } from './marks.js';

const MAX_FAILURES = 5;
const TONES = { passed: 'green', failed: 'red', inconclusive: 'yellow', skipped: 'yellow' } as const;

export function renderAudit(report: AuditReport, style: Style): string {
  const title = style.colors.bold(visibleLine(report.target));
  if (report.status === 'dry_run') {
    const plan = report.plan ? renderPlan(report.plan, style) : '';
    return `${title}\n${plan}\n\nThis was a dry run: nothing was called.`;
  }
  if (report.status === 'unobserved') {
    return [title, ...whyNoScore(report).map((line) => paragraph(line, style))].join('\n');
  }
  const advice = adviceOf(report.probes).map((line) => paragraph(line, style, INDENT));
  return [
    `${title}\n${renderScore(report, style)}`,
    section('Probes', [renderProbes(report.probes, style)], style),
    section('Calls that showed nothing', [renderUnanswered(report.probes, style)], style),
    section('To run the rest', advice, style),
    style.colors.dim(
      paragraph(
        'The trust score rests on these calls alone. It is not the census score of assay check.',
        style,
      ),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The obstacle, then what to do about it. */
export function whyNoScore({ obstacle, probes }: Extract<AuditReport, { status: 'unobserved' }>): string[] {
  const { cause, detail } = obstacle;
  return [`No trust score (${spelledOut(cause)}). ${sentence(visibleLine(detail))}`, ...adviceOf(probes)];
}

const CAP_REASONS = {
  all_empty: 'every valid call that succeeded came back null or empty.',
  all_failed: 'every valid call failed. If our made-up arguments are the cause, give real ones with --args.',
};

function renderScore({ trustScore, band, parts, cap, capReason }: TrustScore, style: Style): string {
  const { passRate, latency, spread } = parts;
  const modes = listed(spread.failureModes.map(spelledOut)) || 'none';
  const rows = [
    [
      'Pass rate',
      `${passRate.points}`,
      `× ${WEIGHTS.passRate}%`,
      `${passRate.passed} of ${passRate.of} probes passed`,
    ],
    ['Latency', `${latency.points}`, `× ${WEIGHTS.latency}%`, `median ${figure(latency.medianMs)} ms`],
    ['Spread', `${spread.points}`, `× ${WEIGHTS.spread}%`, `failure modes: ${modes}`],
  ];
  return [
    `Trust score ${style.colors.bold(`${trustScore}/100`)}, ${bandMark(band, style)}`,
    table(rows, style, { indent: INDENT, alignRight: [1] }),
    ...(cap === null ? [] : [`${INDENT}Capped at ${cap}: ${CAP_REASONS[capReason ?? 'all_empty']}`]),
  ].join('\n');
}

function renderProbes(probes: readonly AuditProbe[], style: Style): string {
  const rows = probes.flatMap((probe) => {
    const { id, status, evidence } = probe;
    const alike = evidence.filter((sighting) => sighting.status === status);
    const tally = evidence.length === 0 ? '' : `${alike.length} of ${evidence.length}`;
    const [first = '', ...rest] = linesOf(probe, alike);
    return [
      [style.colors[TONES[status]](status), id, tally, first],
      ...rest.map((line) => ['', '', '', line]),
    ];
  });
  return table(rows, style, { indent: INDENT });
}

/** Each failure is spelt out with its arguments, so that it can be tried again. */
function linesOf({ status, detail, checks }: AuditProbe, alike: readonly AuditEvidence[]): string[] {
  if (status !== 'failed') return [status === 'passed' ? checks : visibleLine(detail)];
  const more = alike.length - MAX_FAILURES;
  return [
    ...alike.slice(0, MAX_FAILURES).map(describe),
    ...(more > 0 ? [`and ${more} more, which --json lists`] : []),
  ];
}

/** A probe that passed on some tools must not seem to have passed on all. */
function renderUnanswered(probes: readonly AuditProbe[], style: Style): string {
  const sightings = probes
    .filter(({ id }) => id === 'call_in_time')
    .flatMap(({ evidence }) => evidence.filter(({ status }) => status === 'inconclusive'));
  return sightings.map((sighting) => paragraph(describe(sighting), style, INDENT)).join('\n');
}

function describe({ tool, arguments: args, detail }: AuditEvidence): string {
  const call = tool === undefined ? '' : `${visibleLine(tool, 128)} ${quoted(args, 120)}: `;
  return call + visibleLine(detail);
}

function adviceOf(probes: readonly AuditProbe[]): string[] {
  return [...new Set(probes.flatMap(({ howToRun }) => howToRun ?? []))];
}
