import { StringDecoder } from 'node:string_decoder';
import type { EventSourceMessage } from 'eventsource-parser';
import { DEFAULT_MAX_BYTES, type HttpHead, type HttpResponse } from '../../net/index.js';
import { MAX_EXCERPT_LENGTH, messageTooLarge } from '../limits.js';
import type { EventDecoder } from './event-decoder.js';

export const EVENT_STREAM = 'text/event-stream';
const EVENT_FIELD = /^(?:event|data|id|retry)?:/;
/** Enough to tell `retry:` from other text. */
const SNIFF_LENGTH = 6;

export interface ResponseBody {
  readonly format: 'json' | 'events' | 'other';
  /** All of a JSON body; the beginning of any other. */
  readonly text: string;
}

export interface EventReader {
  readonly decoder: EventDecoder;
  /** Returns `true` to stop reading. */
  onEvent(event: EventSourceMessage): boolean;
  /** Nothing more is read until its promise resolves. */
  whenReady?(): Promise<void> | undefined;
}

export function mediaTypeOf({ headers }: HttpHead): string {
  return headers['content-type']?.split(';', 1)[0]?.trim().toLowerCase() ?? '';
}

export function isSuccess({ status }: HttpHead): boolean {
  return status >= 200 && status < 300;
}

/** Reads a body as what it is, whatever it is labelled. Of a page or other text it reads only the start. */
export async function readBody(response: HttpResponse, reader: EventReader): Promise<ResponseBody> {
  const utf8 = new StringDecoder();
  let format: ResponseBody['format'] | undefined;
  let text = '';
  let size = 0;
  const stopsAt = (piece: string) => reader.decoder.feed(piece).some((event) => reader.onEvent(event));
  for await (const chunk of response.chunks()) {
    await reader.whenReady?.();
    const piece = utf8.write(chunk);
    if (format === 'events') {
      if (stopsAt(piece)) return { format, text: '' };
      continue;
    }
    // The request may have no cap of its own, but a body that is not a stream is one message.
    size += chunk.length;
    if (size > DEFAULT_MAX_BYTES) throw messageTooLarge('the body');
    // Trimming also takes off a byte-order mark.
    text += text === '' ? piece.trimStart() : piece;
    if (text.length >= SNIFF_LENGTH) format ??= formatOf(text, response);
    if (format === 'events' && stopsAt(text)) return { format, text: '' };
    if (format === 'other' && text.length >= MAX_EXCERPT_LENGTH) break;
  }
  format ??= formatOf(text, response);
  // Some servers close the stream without the blank line that ends the last event.
  if (format === 'events') stopsAt('\n\n');
  return { format, text: format === 'json' ? text : text.slice(0, MAX_EXCERPT_LENGTH) };
}

function formatOf(start: string, head: HttpHead): ResponseBody['format'] {
  if (start.startsWith('{') || start.startsWith('[')) return 'json';
  if (start.startsWith('<')) return 'other';
  return mediaTypeOf(head) === EVENT_STREAM || EVENT_FIELD.test(start) ? 'events' : 'other';
}
