import { createParser, type EventSourceMessage, type EventSourceParser } from 'eventsource-parser';
import { DEFAULT_MAX_BYTES } from '../../net/index.js';
import { messageTooLarge } from '../limits.js';

/** Turns the text of an event stream, cut anywhere, into events. */
export class EventDecoder {
  lastEventId: string | undefined;
  retryMs: number | undefined;
  readonly #parser: EventSourceParser;
  #events: EventSourceMessage[] = [];
  #afterReturn = false;

  /** `onPriming` is called for an event with an id and no data, which offers to resume the stream. */
  constructor(onPriming?: () => void) {
    this.#parser = createParser({
      maxBufferSize: DEFAULT_MAX_BYTES,
      onEvent: (event) => {
        this.lastEventId = event.id ?? this.lastEventId;
        if (event.data.trim() !== '') this.#events.push(event);
        else if (event.id) onPriming?.();
      },
      onRetry: (retryMs) => {
        this.retryMs = retryMs;
      },
      onError: ({ type }) => {
        if (type === 'max-buffer-size-exceeded') throw messageTooLarge('an event');
      },
    });
  }

  /** Drops the half event that a broken stream left, and keeps the place from which to resume. */
  restart(): void {
    this.#parser.reset();
    this.#afterReturn = false;
  }

  /** The events with data that this piece completes. */
  feed(text: string): EventSourceMessage[] {
    if (text === '') return [];
    // The parser holds back a final CR in case an LF follows, which would stall a stream that uses CR alone.
    const rest = this.#afterReturn && text.startsWith('\n') ? text.slice(1) : text;
    this.#afterReturn = text.endsWith('\r');
    this.#parser.feed(rest.replace(/\r\n?/g, '\n'));
    const events = this.#events;
    this.#events = [];
    return events;
  }
}
