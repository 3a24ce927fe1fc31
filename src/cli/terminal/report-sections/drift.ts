import { LEVELS } from '../../../../scoring/diff/change.js';
import type { Report } from '../../../../scoring/report.js';
import { visibleLine } from '../../../common/text/visible-text.js';
import { moment, sentence, spelledOut } from '../../../common/text/wording.js';
import { INDENT, paragraph, section, table } from '../layout.js';
import { shortened, type View } from './view.js';

const MAX_CHANGES = 10;

export function driftSection({ drift, server }: Report, view: View): string {
  if (drift.state === 'not_assessed') {
    const reason = paragraph(sentence(`not assessed: ${spelledOut(drift.reason)}`), view, INDENT);
    return server === null ? '' : section('Changes', [reason], view);
  }
  const gravestFirst = drift.changes.toSorted((a, b) => LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level));
  const [shown, rest] = shortened(gravestFirst, MAX_CHANGES, view);
  const rows = shown.map(({ level, subject, tool, message }) => [
    level,
    visibleLine(tool, 128) || subject,
    visibleLine(message),
  ]);
  const body = table(rows, view, { indent: INDENT }) || `${INDENT}None.`;
  return section(`Changes since ${moment(drift.since)}`, [body, rest], view);
}
