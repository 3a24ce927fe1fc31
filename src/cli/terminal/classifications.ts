import {
  type Classification,
  type Evidence,
  type Exposure,
  explainEvidence,
  RISKS,
  TEXT_UNREAD,
} from '../../../classifier/index.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { counted, figure, firstFew } from '../../common/text/wording.js';
import type { Style } from '../context.js';
import { paragraph, table } from './layout.js';
import { riskMark } from './marks.js';

const MAX_NAME_WIDTH = 36;
const MAX_NAMED_TOOLS = 5;

/** A table of tools with the reason for each label, and what they add up to. */
export function renderClassifications(
  classifications: readonly Classification[],
  exposure: Exposure,
  style: Style,
): string {
  if (classifications.length === 0) return 'No tools.';
  const rows = classifications.flatMap((classification) => rowsOf(classification, style));
  const sections = [
    table(rows, style, { header: ['TOOL', 'RISK', 'LABEL', 'WHY'] }),
    renderTally(classifications, style),
  ];
  if (exposure.combined) sections.push(renderExposure(exposure, style));
  return sections.join('\n\n');
}

function rowsOf({ name, effect, risk, evidence }: Classification, style: Style): string[][] {
  const reasons = evidence.flatMap((item) => {
    const reason = reasonOf(item);
    return reason ? [[item.label.replaceAll('_', ' '), reason]] : [];
  });
  if (effect === 'unknown' && !evidence.some(({ label }) => label === TEXT_UNREAD))
    reasons.unshift(['unknown', 'its definition does not say what a call does']);
  const lead = [style.colors.bold(visibleLine(name, MAX_NAME_WIDTH) || '(no name)'), riskMark(risk, style)];
  return reasons.map((reason, index) => [...(index === 0 ? lead : ['', '']), ...reason]);
}

/** The flags that follow from `financial` carry its evidence, which the table has just shown. */
function reasonOf(evidence: Evidence): string | undefined {
  if (evidence.label === 'financial_transaction') return undefined;
  if (evidence.label === 'irreversible' && evidence.rule.startsWith('financial'))
    return 'a payment or trade may not be undone';
  return visibleLine(explainEvidence(evidence));
}

function renderTally(classifications: readonly Classification[], style: Style): string {
  const counts = RISKS.flatMap((risk) => {
    const count = classifications.filter((classification) => classification.risk === risk).length;
    return count > 0 ? `${figure(count)} ${riskMark(risk, style)}` : [];
  });
  const caveat = style.colors.dim('Risk says what a tool can do by its own definition, not how good it is.');
  return paragraph(
    `${counted(classifications.length, 'tool')} by risk: ${counts.join(', ')}. ${caveat}`,
    style,
  );
}

function renderExposure({ privateData, untrustedContent, wayOut }: Exposure, style: Style): string {
  const named = (names: readonly string[]) =>
    firstFew(
      names.map((name) => visibleLine(name, MAX_NAME_WIDTH)),
      MAX_NAMED_TOOLS,
    );
  const rows = [
    ['private data', named(privateData)],
    ['untrusted content', named(untrustedContent)],
    ['a way out', named(wayOut)],
  ];
  return `Together these tools have all three parts of a data leak:\n${table(rows, style, { indent: '  ' })}`;
}
