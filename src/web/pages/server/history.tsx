import type { Report } from '../../../../scoring/report.js';
import { causeWords } from '../../../common/text/status-words.js';
import { counted } from '../../../common/text/wording.js';
import type { Correction, HistoryEntry, Page, ServerEvent } from '../../../store/queries/index.js';
import { serverApiPath } from '../../paths.js';
import { CorrectionList } from '../parts/correction-list.js';
import { EventList } from '../parts/event-list.js';
import { StatusMark } from '../parts/marks.js';
import { FirstFew, type Section } from '../parts/sections.js';
import { Table } from '../parts/table.js';
import { Theirs, Time } from '../parts/text.js';
import { HistoryChart, plottedScore } from './history-chart.js';

const EVENTS_SHOWN = 5;

interface Past {
  readonly history: Page<HistoryEntry>;
  readonly events: Page<ServerEvent>;
  readonly corrections: Page<Correction>;
}

export function historySection(
  { name }: Report,
  { history, events, corrections }: Past,
): Section | undefined {
  const runs = history.items;
  const wasProbed = runs.some(({ status }) => status !== 'not_probed');
  if (!wasProbed && events.items.length + corrections.items.length === 0) return undefined;
  const body = (
    <>
      {runs.some((run) => plottedScore(run) !== null) && <HistoryChart runs={runs.toReversed()} />}
      <details class="more">
        <summary>
          {history.nextCursor && 'The latest '}
          {counted(runs.length, 'run')} as a table
        </summary>
        <Table
          stack
          numbers={[2, 3, 4]}
          head={['Observed', 'Status', 'Score', 'Ceiling', 'Tools', 'Change']}
          rows={runs.map(cellsOf)}
        />
      </details>
      <h3>Events</h3>
      {events.items.length > 0 ? (
        <FirstFew
          items={events.items}
          limit={EVENTS_SHOWN}
          render={(shown) => <EventList events={shown} />}
        />
      ) : (
        <p class="muted">None recorded.</p>
      )}
      {events.nextCursor && <a href={serverApiPath(name, 'events')}>All events, as JSON</a>}
      {corrections.items.length > 0 && (
        <>
          <h3>Our corrections</h3>
          <CorrectionList corrections={corrections.items} />
        </>
      )}
    </>
  );
  return { id: 'history', title: 'History', body };
}

function cellsOf({ observedAt, status, reason, score, ceiling, toolCount, drift, setAside }: HistoryEntry) {
  const change =
    drift.state === 'assessed'
      ? `${drift.level}${drift.withdrawn ? ', withdrawn' : ''}`
      : `not assessed: ${drift.reason}`;
  return [
    <Time at={observedAt} />,
    <StatusMark status={status} reason={reason} />,
    score ?? 'none',
    ceiling ?? 'none',
    toolCount ?? 'not seen',
    <Theirs text={setAside === null ? change : `set aside: ${causeWords(setAside)}`} />,
  ];
}
