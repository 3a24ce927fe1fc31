import { visibleLine } from '../../common/text/visible-text.js';
import { figure, moment } from '../../common/text/wording.js';
import type { RunSummary } from '../../store/runs/run-summary.js';
import type { Run } from '../../store/runs/runs.js';
import type { Style } from '../context.js';
import { table } from './layout.js';
import { duration } from './run-progress.js';

export interface RunRow
  extends Pick<Run, 'source' | 'state' | 'scope' | 'startedAt' | 'finishedAt'>,
    Partial<RunSummary> {
  readonly runId: number;
  /** Of an unfinished run. */
  readonly progress?: { readonly done: number; readonly total: number };
}

const HEADER = ['Run', 'Started', 'Took', 'State', 'Servers', 'Live', 'Unreachable', 'Overturned', 'Source'];

export function renderRunList(rows: readonly RunRow[], style: Style): string {
  if (rows.length === 0) return 'No runs.';
  const held = rows.flatMap(({ runId, heldBecause }) =>
    heldBecause ? `Run ${runId} was held: ${heldBecause}.` : [],
  );
  const cells = rows.map((row) => cellsOf(row, style));
  const layout = { header: HEADER, alignRight: [0, 2, 4, 5, 6, 7] };
  return [table(cells, { ...style, width: Number.POSITIVE_INFINITY }, layout), ...held].join('\n');
}

function cellsOf(row: RunRow, { colors }: Style): string[] {
  const { startedAt, finishedAt, state, progress, secondTries, scope } = row;
  const cell = (count: number | undefined) => (count === undefined ? '-' : figure(count));
  const limits = [
    scope.only && `--only ${scope.only}`,
    scope.limit && `--limit ${scope.limit}`,
    scope.full && '--full',
    !scope.probe && '--no-probe',
    scope.signsIn && '--credentials',
  ];
  return [
    String(row.runId),
    moment(startedAt.toISOString()),
    finishedAt ? duration(finishedAt.getTime() - startedAt.getTime()) : '-',
    // A killed run looks the same as one under way.
    state === 'published' ? state : colors.yellow(state === 'running' ? 'unfinished' : state),
    progress ? `${cell(progress.done)} of ${cell(progress.total)}` : cell(row.servers),
    cell(row.statuses?.live),
    cell(row.statuses?.unreachable),
    secondTries?.tried ? `${cell(secondTries.overturned)} of ${cell(secondTries.tried)}` : '-',
    visibleLine([row.source, ...limits].filter(Boolean).join(' ')),
  ];
}
