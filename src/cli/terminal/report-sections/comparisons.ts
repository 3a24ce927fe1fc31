import type { CardComparison, Report } from '../../../../scoring/report.js';
import { visibleLine } from '../../../common/visible-text.js';
import { counted, paragraph, section, table } from '../layout.js';
import { severityMark } from '../marks.js';
import { listed, quoted, sentence, spelledOut } from '../wording.js';
import { INDENT, shortened, type View } from './view.js';

const MAX_DIFFERENCES = 15;
const SOURCES = ['listing', 'card', 'handshake'] as const;

export function cardSection({ card, server }: Report, view: View): string {
  if (card.status === 'missing' && server === null && card.url === undefined) return '';
  const errorsFirst = card.differences.toSorted((a, b) => a.severity.localeCompare(b.severity));
  const [shown, rest] = shortened(errorsFirst, MAX_DIFFERENCES, view);
  const rows = shown.map((difference) => [
    severityMark(difference.severity, view),
    visibleLine(difference.tool, 128),
    differenceOf(difference),
  ]);
  const source = card.url ? INDENT + view.colors.dim(visibleLine(card.url)) : '';
  const parts = [
    paragraph(verdictOf(card), view, INDENT),
    source,
    table(rows, view, { indent: INDENT }),
    rest,
  ];
  return section('Card against live', parts, view);
}

function verdictOf({ status, reason, compared, namingConvention, differences }: CardComparison): string {
  if (status === 'missing') return `Not compared. ${reason ? sentence(spelledOut(reason)) : ''}`.trim();
  const basis =
    compared === 'names' ? 'tool names alone, which is all that the card gives' : 'tool names and schemas';
  const verdict = `${status === 'ok' ? 'No differences' : counted(differences.length, 'difference')} in ${basis}.`;
  if (!namingConvention) return verdict;
  const { card, live } = namingConvention;
  return `${verdict} The card spells names in ${visibleLine(card)}, and the server in ${visibleLine(live)}.`;
}

function differenceOf({ kind, parameter, card, live }: CardComparison['differences'][number]): string {
  const sides = Object.entries({ card, live }).filter(([, value]) => value !== undefined);
  const subject = spelledOut(kind) + (parameter === undefined ? '' : ` ${quoted(parameter, 80)}`);
  if (sides.length === 0) return subject;
  return `${subject}: ${sides.map(([side, value]) => `${side} ${quoted(value, 120)}`).join(', ')}`;
}

export function provenanceSection({ provenance, server }: Report, view: View): string {
  const { status, comparedFields, disagreements } = provenance;
  if (status === 'missing' && server === null) return '';
  const fields = listed(comparedFields.map(spelledOut));
  const verdicts = {
    missing: 'Not compared: no field is given by two of the listing, the card and the handshake.',
    ok: `Its descriptions of itself agree on ${fields}.`,
    warning: `Compared on ${fields}. These disagree:`,
  };
  const rows = disagreements.map((disagreement) => [
    spelledOut(disagreement.field),
    SOURCES.filter((source) => disagreement[source] !== undefined)
      .map((source) => `${source} ${quoted(disagreement[source], 120)}`)
      .join(', '),
  ]);
  return section(
    'Provenance',
    [paragraph(verdicts[status], view, INDENT), table(rows, view, { indent: INDENT })],
    view,
  );
}
