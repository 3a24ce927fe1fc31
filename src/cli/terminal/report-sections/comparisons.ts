import type { CardComparison, Report } from '../../../../scoring/report.js';
import { bySeverity, cardSentence, provenanceSentence } from '../../../common/text/report-words.js';
import { visibleLine } from '../../../common/text/visible-text.js';
import { quoted, spelledOut } from '../../../common/text/wording.js';
import { INDENT, paragraph, section, table } from '../layout.js';
import { severityMark } from '../marks.js';
import { shortened, type View } from './view.js';

const MAX_DIFFERENCES = 15;
const SOURCES = ['listing', 'card', 'handshake'] as const;

export function cardSection({ card, server }: Report, view: View): string {
  if (card.status === 'missing' && server === null && card.url === undefined) return '';
  const [shown, rest] = shortened(card.differences.toSorted(bySeverity), MAX_DIFFERENCES, view);
  const rows = shown.map((difference) => [
    severityMark(difference.severity, view),
    visibleLine(difference.tool, 128),
    differenceOf(difference),
  ]);
  const source = card.url ? INDENT + view.colors.dim(visibleLine(card.url)) : '';
  const parts = [
    paragraph(cardSentence(card), view, INDENT),
    source,
    table(rows, view, { indent: INDENT }),
    rest,
  ];
  return section('Card against live', parts, view);
}

function differenceOf({ kind, parameter, card, live }: CardComparison['differences'][number]): string {
  const sides = Object.entries({ card, live }).filter(([, value]) => value !== undefined);
  const subject = spelledOut(kind) + (parameter === undefined ? '' : ` ${quoted(parameter, 80)}`);
  if (sides.length === 0) return subject;
  return `${subject}: ${sides.map(([side, value]) => `${side} ${quoted(value, 120)}`).join(', ')}`;
}

export function provenanceSection({ provenance, server }: Report, view: View): string {
  const { status, disagreements } = provenance;
  if (status === 'missing' && server === null) return '';
  const rows = disagreements.map((disagreement) => [
    spelledOut(disagreement.field),
    SOURCES.filter((source) => disagreement[source] !== undefined)
      .map((source) => `${source} ${quoted(disagreement[source], 120)}`)
      .join(', '),
  ]);
  return section(
    'Provenance',
    [paragraph(provenanceSentence(provenance), view, INDENT), table(rows, view, { indent: INDENT })],
    view,
  );
}
