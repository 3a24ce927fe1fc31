import { spelledOut } from '../../../common/text/wording.js';
import type { ServerEvent } from '../../../store/queries/index.js';
import { eventWords, isPartlyWithdrawn } from '../../event-words.js';
import { Tag } from './marks.js';
import { ServerLink, Theirs, Time } from './text.js';

/** `brief` is for a list of many servers' events: it names each server, and gives one detail. */
export function EventList({ events, brief = false }: { events: readonly ServerEvent[]; brief?: boolean }) {
  return (
    <ul class="rows">
      {events.map((event) => {
        const { headline, details } = eventWords(event);
        return (
          <li>
            {brief ? (
              <p>
                <WithdrawnTag event={event} />
                <ServerLink name={event.server} anchor="#history" />
              </p>
            ) : (
              <p>
                <AlertTags event={event} />
                <strong>It {headline}.</strong>
              </p>
            )}
            {(brief ? details.slice(0, 1) : details).map((detail) => (
              <p class="small">
                <Theirs text={detail} max={brief ? 160 : undefined} />
              </p>
            ))}
            <p class="small muted">
              <Time at={event.at} />
            </p>
          </li>
        );
      })}
    </ul>
  );
}

export function AlertTags({ event }: { event: ServerEvent }) {
  const isLive = !event.withdrawn && event.alert !== 'withdrawal';
  return (
    <>
      {event.alert && <Tag tone={isLive ? 'amber' : 'grey'}>{spelledOut(event.alert)}</Tag>}
      <WithdrawnTag event={event} />
    </>
  );
}

function WithdrawnTag({ event }: { event: ServerEvent }) {
  if (event.withdrawn) return <Tag>withdrawn</Tag>;
  return isPartlyWithdrawn(event) ? <Tag>partly withdrawn</Tag> : null;
}
