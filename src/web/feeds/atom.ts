import { xml } from '../../common/text/xml.js';
import type { ServerEvent } from '../../store/queries/index.js';
import { eventWords } from '../event-words.js';
import { serverApiPath, serverPagePath } from '../paths.js';

export interface Feed {
  readonly title: string;
  readonly origin: string;
  /** The paths of the feed itself, and of the page that it goes with. */
  readonly self: string;
  readonly page: string;
  readonly events: readonly ServerEvent[];
}

/** An Atom feed. Every text in it is of type `text`, so no reader takes a server's words for markup. */
export function renderFeed({ title, origin, self, page, events }: Feed): string {
  const updated = new Date(
    Math.max(0, ...events.map(({ at, revisedAt }) => Date.parse(revisedAt ?? at))),
  ).toISOString();
  return xml`<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>${origin}${self}</id>
  <title type="text">${title}</title>
  <updated>${updated}</updated>
  <author><name>mcp-assay</name></author>
  <link rel="self" type="application/atom+xml" href="${origin}${self}"/>
  <link rel="alternate" type="text/html" href="${origin}${page}"/>
${events.map((event) => entryOf(event, origin))}</feed>
`.markup;
}

function entryOf(event: ServerEvent, origin: string) {
  const { headline, details } = eventWords(event);
  return xml`  <entry>
    <id>${origin}${serverApiPath(event.server, 'events')}#${event.id}</id>
    <title type="text">${event.withdrawn || event.alert === 'withdrawal' ? 'Withdrawn: ' : ''}${event.server} ${headline}</title>
    <published>${event.at}</published>
    <updated>${event.revisedAt ?? event.at}</updated>
    <category term="${event.alert ?? event.kind}"/>
    <link rel="alternate" type="text/html" href="${origin}${serverPagePath(event.server)}"/>
    <content type="text">${details.join('\n')}</content>
  </entry>
`;
}
