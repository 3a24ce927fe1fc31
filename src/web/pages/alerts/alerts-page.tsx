import { HTTPException } from 'hono/http-exception';
import { GAINS, type Gain, gainOf } from '../../../../scoring/diff/gains.js';
import { counted, figure, spelledOut } from '../../../common/text/wording.js';
import {
  ALERTS,
  countAlerts,
  listEvents,
  SERVER_ALERTS,
  type ServerEvent,
} from '../../../store/queries/index.js';
import type { Store } from '../../../store/store.js';
import { type AlertQuery, alertQuerySchema, alertQueryString } from '../../api/alert-query.js';
import { eventWords } from '../../event-words.js';
import { describeIssues } from '../../http/invalid-request.js';
import { anyOr, Select } from '../home/search-form.js';
import type { SitePage } from '../layout.js';
import { AlertTags } from '../parts/event-list.js';
import { ServerLink, Theirs, Time } from '../parts/text.js';
import { BeforeAndAfter } from './before-and-after.js';

const DESCRIPTION = 'Servers that gained a power, went down, or began to differ from their card.';

export async function alertsPage(store: Store, parameters: Record<string, string[]>): Promise<SitePage> {
  const parsed = alertQuerySchema.safeParse(parameters);
  if (!parsed.success) throw new HTTPException(400, { message: describeIssues(parsed.error, parameters) });
  const query = parsed.data;
  const cursor = parameters.cursor?.[0];
  // A withdrawal shows as a mark on its alert, so it is listed apart only when asked for.
  const filter = { alerts: query.alert?.length ? query.alert : SERVER_ALERTS, gained: query.gained };
  const [{ items, nextCursor }, { standing, withdrawn }] = await Promise.all([
    listEvents(store, { ...filter, cursor }),
    countAlerts(store, filter),
  ]);
  const queryString = alertQueryString(query);
  const feed = `/v1/feed.atom${queryString}`;

  const body = (
    <>
      <div class="lead">
        <h1>Alerts</h1>
        <p>{DESCRIPTION} A claim that we have withdrawn stays here, marked so.</p>
      </div>
      <AlertForm query={query} />
      <section id="alerts">
        <h2>
          {counted(standing, 'alert')}{' '}
          {withdrawn > 0 && <span class="count">and {figure(withdrawn)} withdrawn</span>}
        </h2>
        <p class="small links">
          <a href={feed}>Follow these alerts by Atom</a>
          <a href={`/v1/alerts${queryString}`}>As JSON</a>
        </p>
        {items.length > 0 ? (
          <ul class="rows alerts">
            {items.map((event) => (
              <AlertRow event={withGainsFirst(event, query.gained)} />
            ))}
          </ul>
        ) : (
          <p class="empty">
            {queryString ? 'No alert matches.' : 'There are none. An alert needs two runs to compare.'}
          </p>
        )}
        <p class="pager">
          <span>{cursor && <a href={`/alerts${queryString}`}>Newest alerts</a>}</span>
          {nextCursor && (
            <a class="button" rel="next" href={`/alerts${alertQueryString(query, nextCursor)}#alerts`}>
              Older alerts
            </a>
          )}
        </p>
      </section>
    </>
  );
  return { title: 'Alerts', description: DESCRIPTION, path: '/alerts', feed, body };
}

function AlertForm({ query }: { query: AlertQuery }) {
  return (
    <search>
      <form action="/alerts" class="panel">
        <div class="filters">
          <Select
            label="Gained"
            name="gained"
            options={anyOr(GAINS, (gain) => (gain === 'exec' ? 'exec (runs code)' : spelledOut(gain)))}
            chosen={String(query.gained ?? '')}
          />
          <Select label="Kind" name="alert" options={anyOr(ALERTS)} chosen={String(query.alert ?? '')} />
          <p class="actions">
            <button type="submit" class="button">
              Apply
            </button>
            {alertQueryString(query) && <a href="/alerts">Clear</a>}
          </p>
        </div>
      </form>
    </search>
  );
}

function AlertRow({ event }: { event: ServerEvent }) {
  const { headline, details } = eventWords(event);
  return (
    <li>
      <p>
        <AlertTags event={event} />
        <strong>
          <ServerLink name={event.server} anchor="#history" />
        </strong>{' '}
        {headline}.{' '}
        <span class="small muted">
          <Time at={event.at} />
        </span>
      </p>
      {details.map((detail) => (
        <p class="small">
          <Theirs text={detail} />
        </p>
      ))}
      {'changes' in event && <BeforeAndAfter changes={event.changes} />}
    </li>
  );
}

/** Only an event's first few changes are shown, and those that the filter asks for must be among them. */
function withGainsFirst(event: ServerEvent, gained: readonly Gain[] = []): ServerEvent {
  if (!('changes' in event)) return event;
  const asked = event.changes.filter((change) => gained.some((gain) => gain === gainOf(change)));
  const ofSameTools = event.changes.filter(({ tool }) => asked.some((change) => change.tool === tool));
  return { ...event, changes: [...new Set([...asked, ...ofSameTools, ...event.changes])] };
}
