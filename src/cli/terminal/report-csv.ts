import { stringify } from 'csv-stringify/sync';
import { visibleLine } from '../../common/text/visible-text.js';
import type { ReportSummary } from '../../store/reports/report-summaries.js';

const COLUMNS = [
  'name',
  'title',
  'status',
  'reason',
  'score',
  'ceiling',
  'coverage',
  'band',
  'risk',
  'capabilities',
  'toolCount',
  'stale',
  'observedAt',
  'description',
] satisfies (keyof ReportSummary)[];

const MAX_CELL_LENGTH = 2000;

// A formula, also after a separator that another locale splits on; or a start that reads as a number or date.
const FORMULA = /(^|;\s*"?)(?=[=+\-@＝＋－＠])/g;
const NOT_TEXT = /^(?:[\d\s.,:/%eE+-]+(?:T[\d:.]+Z?)?|true|false)$/i;

/** CSV with a BOM, which Excel needs to read UTF-8. A leading `'` keeps a stranger's text as text. */
export function renderReportCsv(rows: readonly ReportSummary[]): string {
  const records = rows.map((row) => ({
    ...row,
    name: asText(row.name),
    title: asText(row.title),
    reason: asText(row.reason),
    description: asText(row.description),
    capabilities: row.capabilities === null ? 'not seen' : row.capabilities.join(' ') || 'none',
    stale: String(row.stale),
  }));
  return stringify(records, { header: true, columns: COLUMNS, bom: true, record_delimiter: 'windows' });
}

function asText(text: string | null): string | null {
  if (text === null) return null;
  const line = visibleLine(text, MAX_CELL_LENGTH).replace(FORMULA, "$1'");
  return NOT_TEXT.test(line) ? `'${line}` : line;
}
