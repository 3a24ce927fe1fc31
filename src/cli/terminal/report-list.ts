import type { Report } from '../../../scoring/report.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { percent } from '../../common/text/wording.js';
import type { Style } from '../context.js';
import { table } from './layout.js';
import { bandMark, riskMark, statusMark } from './marks.js';

export type ReportRow = Readonly<
  Pick<
    Report,
    'name' | 'status' | 'score' | 'ceiling' | 'coverage' | 'band' | 'risk' | 'capabilities' | 'stale'
  >
> & { readonly reason?: string | null | undefined };

const HEADER = ['Server', 'Status', 'Score', 'Ceiling', 'Coverage', 'Band', 'Risk'];

/** One line a server, in the order given. It never wraps, so that `grep` finds whole rows. */
export function renderReportList(rows: readonly ReportRow[], style: Style): string {
  if (rows.length === 0) return 'No servers.';
  const cells = rows.map((row) => cellsOf(row, style));
  return table(
    cells,
    { ...style, width: Number.POSITIVE_INFINITY },
    { header: HEADER, alignRight: [2, 3, 4] },
  );
}

function cellsOf(row: ReportRow, style: Style): string[] {
  const unbanded = row.score === null ? 'no score' : 'not ranked';
  return [
    visibleLine(row.name),
    statusMark(row.status, style, row.reason) + (row.stale ? style.colors.yellow(' (stale)') : ''),
    ...scoreCells(row),
    row.band ? bandMark(row.band, style) : style.colors.dim(unbanded),
    riskMark(row.risk, style) + capabilitiesOf(row),
  ];
}

export function scoreCells({
  score,
  ceiling,
  coverage,
}: Pick<Report, 'score' | 'ceiling' | 'coverage'>): string[] {
  return [String(score ?? '-'), String(ceiling ?? '-'), coverage === null ? '-' : percent(coverage)];
}

function capabilitiesOf({ capabilities }: ReportRow): string {
  if (capabilities === null) return ' (tools not seen)';
  return capabilities.length > 0 ? ` (${capabilities.join(', ')})` : '';
}
