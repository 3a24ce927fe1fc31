import type { Level } from '../../../scoring/diff/change.js';
import { gainOf } from '../../../scoring/diff/gains.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { moment, spelledOut } from '../../common/text/wording.js';
import type { RecordedChange } from '../../store/alerts/events.js';
import type { Correction, HistoryEntry, ServerEvent } from '../../store/queries/index.js';
import type { Style } from '../context.js';
import { renderChanges, renderLevel } from './changes.js';
import { paragraph, table } from './layout.js';
import { riskMark, statusMark } from './marks.js';
import { scoreCells } from './report-list.js';

export interface ServerHistory {
  readonly name: string;
  readonly history: readonly HistoryEntry[];
  readonly events: readonly ServerEvent[];
  readonly corrections: readonly Correction[];
}

export function renderHistory({ name, history, events, corrections }: ServerHistory, style: Style): string {
  const { bold } = style.colors;
  const header = ['Observed', 'Status', 'Score', 'Ceiling', 'Coverage', 'Risk', 'Tools', 'Change'];
  return [
    bold(visibleLine(name)),
    table(
      history.map((entry) => entryCells(entry, style)),
      style,
      { header, alignRight: [2, 3, 4, 6] },
    ),
    bold('Events'),
    ...(events.length > 0 ? events.map((event) => renderEvent(event, style)) : ['None recorded.']),
    ...(corrections.length > 0 ? [bold('Corrections')] : []),
    ...corrections.map((correction) => renderCorrection(correction, style)),
  ].join('\n\n');
}

function entryCells(entry: HistoryEntry, style: Style): string[] {
  const { drift, setAside } = entry;
  const unassessed = (why: string) => style.colors.dim(`not assessed: ${visibleLine(why)}`);
  const change = drift.state === 'assessed' ? levelWords(drift, style) : unassessed(drift.reason);
  return [
    moment(entry.observedAt),
    statusMark(entry.status, style, entry.reason),
    ...scoreCells(entry),
    riskMark(entry.risk, style),
    String(entry.toolCount ?? 'not seen'),
    setAside === null ? change : unassessed(setAside),
  ];
}

function levelWords({ level, withdrawn }: { level: Level; withdrawn?: unknown }, style: Style): string {
  return withdrawn ? style.colors.dim(`withdrawn ${level}`) : renderLevel(level, style);
}

function renderRecorded(changes: readonly RecordedChange[], style: Style): string {
  const marked = changes.map(({ withdrawn, ...change }) =>
    withdrawn ? { ...change, message: `Withdrawn on ${moment(withdrawn.at)}: ${change.message}` } : change,
  );
  return renderChanges(marked, { ...style, width: style.width - 2 }).replace(/^(?=.)/gm, '  ');
}

function renderEvent(event: ServerEvent, style: Style): string {
  const at = style.colors.dim(moment(event.at));
  switch (event.kind) {
    case 'status_changed':
      return `${at}  ${event.remotesOnly ? 'its remote' : 'status'} went from ${statusMark(event.before, style)} to ${statusMark(event.after, style, event.reason)}`;
    case 'tools_changed':
      return `${at}  ${levelWords(event, style)} change at ${visibleLine(event.package ?? event.url ?? 'the server')}\n${renderRecorded(event.changes, style)}`;
    case 'declared_changed':
      return `${at}  ${levelWords(event, style)} change in the card at ${visibleLine(event.url)} (declared, not observed)\n${renderRecorded(event.changes, style)}`;
    case 'alert_withdrawn':
    case 'alert_restored': {
      const verb = event.kind === 'alert_withdrawn' ? 'withdrew' : 'restored';
      const rows = event.changes.map((change) => [
        visibleLine(change.tool || change.subject, 60),
        gainOf(change) ?? '',
      ]);
      return [
        `${at}  we ${verb} these claims of ${moment(event.observedAt)}`,
        table(rows, style, { indent: '  ' }),
        paragraph(visibleLine(event.reason), style, '  '),
      ].join('\n');
    }
    case 'package_changed': {
      const rows = [
        ...event.newInstallScripts.map((script) => ['new install script', visibleLine(script)]),
        ...event.newHosts.map((host) => ['new host', visibleLine(host)]),
      ];
      const what = visibleLine(`${event.package} changed, from ${event.versionBefore} to ${event.version}`);
      return `${at}  ${what}\n${table(rows, style, { indent: '  ' })}`;
    }
    case 'card_drifted': {
      const rows = event.card.differences.map(({ tool, kind }) => [visibleLine(tool, 60), spelledOut(kind)]);
      return `${at}  the server card began to differ from the live tools\n${table(rows, style, { indent: '  ' })}`;
    }
    case 'delisted':
      return `${at}  left the registry`;
    case 'relisted':
      return `${at}  came back to the registry`;
  }
}

function renderCorrection(correction: Correction, style: Style): string {
  const { at, observedAt, before, after, labels, reason } = correction;
  const figures = (['score', 'risk', 'method'] as const).map((key) => {
    const [was, is] = [before[key] ?? 'none', after[key] ?? 'none'];
    return was === is ? `${key} ${is}` : `${key} ${was} to ${is}`;
  });
  return [
    `${style.colors.dim(moment(at))}  the report of ${moment(observedAt)}`,
    `  ${visibleLine(figures.join(', '))}`,
    ...labels.map(({ tool, change, label }) => `  ${visibleLine(tool, 100)} ${change} the label ${label}`),
    paragraph(visibleLine(reason), style, '  '),
  ].join('\n');
}
