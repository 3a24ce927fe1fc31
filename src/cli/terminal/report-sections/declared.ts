import type { Report } from '../../../../scoring/report.js';
import {
  DECLARED_CAVEAT,
  DECLARED_TITLE,
  declaredSentence,
  lacksDeclaration,
} from '../../../common/text/declared-words.js';
import { visibleLine } from '../../../common/text/visible-text.js';
import { INDENT, paragraph, section } from '../layout.js';
import { toolLines } from './tools.js';
import type { View } from './view.js';

const FOR_THE_PUBLISHER =
  'You can show its tools without giving anyone a key. `assay card URL --header "Authorization: Bearer TOKEN"` ' +
  'prints a card that lists them, and says where to publish it. They then appear here as declared, not observed.';

export function declaredSection(report: Report, view: View): string {
  const { declared, overrides } = report;
  if (lacksDeclaration(report))
    return section('If you publish this server', [paragraph(FOR_THE_PUBLISHER, view, INDENT)], view);
  if (!declared) return '';
  const parts = [
    paragraph(`${declaredSentence(declared)} ${DECLARED_CAVEAT}`, view, INDENT),
    INDENT + view.colors.dim(visibleLine(declared.url)),
    ...toolLines(declared.tools, overrides, view),
  ];
  return section(DECLARED_TITLE, parts, view);
}
