import { STATUSES } from '../../../scoring/report.js';
import { funnelSteps } from '../../common/text/report-words.js';
import { statusWords } from '../../common/text/status-words.js';
import { counted, figure } from '../../common/text/wording.js';
import type { RunOutcome } from '../../pipeline/run-pipeline.js';
import type { PackageCounts } from '../../store/reports/package-counts.js';
import type { Funnel } from '../../store/runs/run-summary.js';
import type { Style } from '../context.js';
import { paragraph, table } from './layout.js';
import { statusMark } from './marks.js';
import { renderEscalationReview } from './rescore-outcome.js';
import { duration } from './run-progress.js';

const BAR_WIDTH = 30;

/** The summary printed at the end of a run. */
export function renderRunOutcome(outcome: RunOutcome, elapsedMs: number, style: Style): string {
  const { bold, yellow } = style.colors;
  const ending = outcome.state === 'held' ? yellow('held') : 'published';
  const heading = bold(
    `Run ${outcome.runId} ${ending}: ${counted(outcome.servers, 'server')} in ${duration(elapsedMs)}`,
  );
  const notes = notesOf(outcome).map((note) => paragraph(note, style));
  return [
    heading,
    funnelTable(outcome.funnel, style),
    statusTable(outcome, style),
    outcome.packages && packageTable(outcome.packages, style),
    notes.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function funnelTable(funnel: Funnel, style: Style): string {
  const rows = funnelSteps(funnel).map(([step, title]) => {
    const length = Math.ceil((BAR_WIDTH * funnel[step]) / Math.max(funnel.discovered, 1));
    return [
      title.charAt(0).toLowerCase() + title.slice(1),
      figure(funnel[step]),
      style.colors.cyan('█'.repeat(length)),
    ];
  });
  return table(rows, style, { indent: '  ', alignRight: [1] });
}

function statusTable({ statuses, notProbed }: RunOutcome, style: Style): string {
  const reasons = Object.entries(notProbed).map(
    ([reason, count]) => `${statusWords('not_probed', reason).label} ${figure(count)}`,
  );
  const rows = STATUSES.filter((status) => statuses[status] > 0).map((status) => [
    statusMark(status, style),
    figure(statuses[status]),
    status === 'not_probed' ? style.colors.dim(reasons.join(', ')) : '',
  ]);
  return table(rows, style, { indent: '  ', alignRight: [1] });
}

function packageTable({ listed, looked, started, outcomes }: PackageCounts, style: Style): string {
  const share = looked > 0 ? ` (${Math.round((100 * started) / looked)}%)` : '';
  const heading = `Packages: ${figure(listed)} listed, ${figure(looked)} looked at, ${figure(started)} started${share}`;
  const rows = Object.entries(outcomes)
    .filter(([outcome, count]) => outcome !== 'started' && count > 0)
    .map(([outcome, count]) => [outcome.replaceAll('_', ' '), figure(count)]);
  return [heading, table(rows, style, { indent: '  ', alignRight: [1] })].filter(Boolean).join('\n');
}

function notesOf({
  sync,
  secondTries,
  ourFaults,
  notProbed,
  escalations,
  alerts,
  thinned,
}: RunOutcome): string[] {
  const { tried, overturned } = secondTries;
  return [
    tried > 0 && `${counted(tried, 'server')} failed and had a second try; ${overturned} then answered.`,
    ourFaults > 0 && `${counted(ourFaults, 'result')} moved no score, as the fault was ours.`,
    sync?.badRows && `${counted(sync.badRows, 'registry row')} could not be read.`,
    sync?.delisted && `${counted(sync.delisted, 'server')} left the registry.`,
    (escalations && renderEscalationReview(escalations)) || undefined,
    alerts?.delivered && `${counted(alerts.delivered, 'alert')} went to the webhook.`,
    thinned && `${counted(thinned, 'unchanged old observation')} thinned out.`,
    notProbed.package_only && 'Packages are installed and started only with --packages.',
    notProbed.private_address && 'Private addresses are probed only with --allow-private.',
  ].filter((note) => typeof note === 'string');
}
