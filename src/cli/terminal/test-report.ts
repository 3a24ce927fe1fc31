import { visibleLine } from '../../common/text/visible-text.js';
import { counted, firstFew, percent, sentence } from '../../common/text/wording.js';
import { OUTCOMES } from '../../contracts/outcomes.js';
import type { ContractResult, TestReport } from '../../contracts/report.js';
import type { InitOutcome } from '../../contracts/starter/init-contracts.js';
import type { Style } from '../context.js';
import { INDENT, paragraph, section, table } from './layout.js';

const TONES = { passed: 'green', failed: 'red', skipped: 'yellow' } as const;
const MAX_NAMES = 30;

export function renderTestReport(report: TestReport, style: Style): string {
  const { results, uncovered, latency, warnings } = report;
  const lines = (texts: readonly string[]) =>
    texts.map((text) => paragraph(visibleLine(text, 2000), style, INDENT));
  const slow = latency
    .filter((entry) => entry.slow)
    .map(({ tool, ms, baselineMs }) => `${tool}: ${ms} ms, against a usual ${baselineMs} ms`);
  const notes = results.flatMap(({ name, notes: own }) => own.map((note) => `${name}: ${note}`));
  const unseen = uncovered ? [] : ['The tools could not be listed, so there may be some.'];
  return [
    style.colors.bold(`${visibleLine(report.file)} against ${visibleLine(report.target)}`),
    table(
      results.map((result) => rowOf(result, style)),
      style,
      { indent: INDENT },
    ),
    section('Failures', failuresOf(report, style), style),
    section(
      'Tools with no contract',
      lines(uncovered?.length ? [firstFew(uncovered, MAX_NAMES)] : unseen),
      style,
    ),
    section('Slower than usual (advisory)', lines(slow), style),
    section('Notes', lines([...warnings, ...notes]), style),
    summaryOf(report, style),
  ]
    .filter((part) => part !== '')
    .join('\n\n');
}

export function renderInit({ file, drafted, skipped, kept }: InitOutcome, style: Style): string {
  const groups = [
    [drafted, 'from what the tool returned'],
    [skipped, 'skipped until you fill them in'],
    [kept, 'there already, and unchanged'],
  ] as const;
  return [
    `${visibleLine(file)} has ${counted(drafted.length + skipped.length, 'new contract')}.`,
    ...groups
      .filter(([tools]) => tools.length > 0)
      .map(([tools, what]) =>
        paragraph(`${tools.length} ${what}: ${visibleLine(firstFew(tools, MAX_NAMES), 2000)}`, style, INDENT),
      ),
    'They hold what the server does today, right or wrong: read them before you rely on them.',
  ].join('\n');
}

function rowOf(
  { outcome, name, message, durationMs, wrongTiers = [] }: ContractResult,
  { colors }: Style,
): string[] {
  const refused = wrongTiers.filter(({ verdict }) => verdict === 'refused').length;
  const asides = [
    outcome === 'skipped' && visibleLine(message ?? ''),
    durationMs > 0 && `${durationMs} ms`,
    wrongTiers.length > 0 && `${refused} of ${wrongTiers.length} wrong callers refused`,
  ].filter(Boolean);
  return [colors[TONES[OUTCOMES[outcome]]](outcome), visibleLine(name, 100), colors.dim(asides.join(', '))];
}

/** An unreachable server is reported once, and not for each contract. */
function failuresOf({ results, file, reachable }: TestReport, style: Style): string[] {
  const failures = results.filter(({ problems, outcome }) => problems.length > 0 && outcome !== 'uncovered');
  if (!reachable)
    return [paragraph(sentence(visibleLine(failures[0]?.message ?? 'no answer')), style, INDENT)];
  return failures.map(({ name, line, problems }) => {
    const place = line === null ? '' : style.colors.dim(`  ${visibleLine(file)}:${line}`);
    const rows = problems.map(({ outcome, message }) => [
      style.colors.red(outcome),
      visibleLine(message, 1000),
    ]);
    return `${INDENT}${visibleLine(name, 100)}${place}\n${table(rows, style, { indent: INDENT + INDENT })}`;
  });
}

function summaryOf(
  { passed, failed, skipped, passRate, trend, parity, interrupted }: TestReport,
  style: Style,
): string {
  const before = trend?.earlier.length
    ? ` (before, oldest first: ${trend.earlier.map(percent).join(' ')})`
    : '';
  return [
    parity &&
      `Second deployment: ${parity.same} same, ${parity.different} different, ${parity.unavailable} unavailable, ${parity.not_compared} not compared.`,
    interrupted && 'The run was interrupted; what had begun was cleaned up.',
    `${style.colors.bold(`${passed} passed, ${failed} failed, ${skipped} skipped.`)} Strict pass rate ${percent(passRate)}${before}.`,
  ]
    .filter(Boolean)
    .join('\n');
}
