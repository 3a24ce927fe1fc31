import type { EventSourceMessage } from 'eventsource-parser';
import type { JsonObject } from '../../../json/values.js';
import type { HttpResponse } from '../../net/index.js';
import { isReply, lacksId, parseMessages, repeatsId } from '../json-rpc.js';
import { MAX_EXCERPT_LENGTH } from '../limits.js';
import { EventDecoder } from './event-decoder.js';
import type { Outgoing } from './outgoing.js';
import { EVENT_STREAM, type EventReader, mediaTypeOf, type ResponseBody, readBody } from './read-body.js';
import type { MessageExchange, TransportListener } from './transport.js';

/** Finds the reply to one POST in its body, and in the streams that resume it. */
export class ReplyReader implements EventReader {
  readonly #sent: Outgoing;
  readonly #listener: TransportListener;
  #decoder: EventDecoder | undefined;
  #found: { reply: JsonObject; size: number } | undefined;
  /** A reply with another id. On a stream of its own it can only be meant for this request. */
  #misnumbered: { reply: JsonObject; size: number } | undefined;
  #response: HttpResponse | undefined;
  #text = '';

  constructor(sent: Outgoing, listener: TransportListener) {
    this.#sent = sent;
    this.#listener = listener;
  }

  get decoder(): EventDecoder {
    this.#decoder ??= new EventDecoder(() => {
      if (this.#response?.status === 200)
        this.#listener.onPriming?.(this.#response.headers, this.#decoder?.retryMs);
    });
    return this.#decoder;
  }

  /** Where to resume a stream that ended before the reply. */
  get resumption(): { lastEventId: string; retryMs: number | undefined } | undefined {
    if (this.#found || !this.#decoder?.lastEventId) return undefined;
    return { lastEventId: this.#decoder.lastEventId, retryMs: this.#decoder.retryMs };
  }

  get answer(): Pick<MessageExchange, 'reply' | 'size' | 'text'> {
    return this.#found ?? this.#misnumbered ?? { text: this.#text.slice(0, MAX_EXCERPT_LENGTH) };
  }

  async read(response: HttpResponse): Promise<void> {
    this.#response = response;
    this.#decoder?.restart();
    const { format, text } = await readBody(response, this);
    this.#text = text;
    if (format === 'json') this.#take(text, false);
    if (this.#found) this.#checkLabel(response, format);
  }

  whenReady(): Promise<void> | undefined {
    return this.#listener.whenReady?.();
  }

  onEvent({ event = 'message', data }: EventSourceMessage): boolean {
    // The URL is that of an HTTP+SSE stream, which answers a POST as it would a GET. No reply will come.
    if (event === 'endpoint') return true;
    if (!this.#take(data, true) && event === 'message') {
      this.#listener.onDeviation?.('invalid_event_data', this.#sent.method, data);
    }
    return this.#found !== undefined;
  }

  /** Whether the text held a message. A call in a plain body is only our own, echoed. */
  #take(text: string, streamed: boolean): boolean {
    const { messages, batched } = parseMessages(text);
    const { method, message: request } = this.#sent;
    for (const message of messages) {
      if (!isReply(message)) {
        if (streamed || batched) this.#listener.onMessage(message, method || null);
      } else if (repeatsId(message, request.id) || lacksId(message)) {
        this.#found ??= { reply: message, size: text.length };
        if (batched) this.#listener.onDeviation?.('unrequested_batch', method, 'the reply came in an array');
      } else this.#misnumbered = { reply: message, size: text.length };
    }
    return messages.length > 0;
  }

  #checkLabel(response: HttpResponse, format: ResponseBody['format']): void {
    const [label, expected] = [
      mediaTypeOf(response),
      format === 'events' ? EVENT_STREAM : 'application/json',
    ];
    if (label === expected) return;
    this.#listener.onDeviation?.(
      'wrong_content_type',
      this.#sent.method,
      `${label || 'no type'} for ${expected}`,
    );
  }
}
