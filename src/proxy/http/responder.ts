import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { JsonObject } from '../../../json/values.js';
import { EVENT_STREAM, whenDrained } from '../../mcp/index.js';
import type { HttpHeaders } from '../../net/index.js';
import { HEARTBEAT_MS, MAX_UNREAD_BYTES } from '../limits.js';
import { type AgentResponse, forRevision, replyIn } from '../messages/answer.js';
import { wireText } from '../messages/wire-text.js';
import type { Caller } from '../session/pending-request.js';
import { type AgentHeaders, VERSION_HEADER } from '../upstream/upstream.js';
import { ResumableStream, type ResumableStreams, type StreamOutlet } from './resumable-streams.js';

/** Headers about the connection to the proxy, or about a body that the proxy encodes again. */
const NOT_UPWARDS =
  /^(?:host|origin|referer|connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|accept|accept-encoding|(?:content|proxy|sec)-.*)$/;
/** A list of what may pass, since the server must set no policy for the proxy's own origin. */
const DOWNWARDS = /^(?:(?:mcp|x|payment)-.*|ratelimit.*|www-authenticate|retry-after|allow|set-cookie)$/;
const NEXT_COOKIE = /, (?=[^;,=\s]+=)/;

const JSON_TYPE = 'application/json';
const STREAM_HEADERS = { 'content-type': EVENT_STREAM, 'cache-control': 'no-cache, no-transform' };

/** The agent's end of one HTTP request. The answer becomes an event stream once a message has to go before it. */
export class Responder implements Caller {
  readonly headers: AgentHeaders;
  readonly setsHeaders = true;
  readonly #response: ServerResponse;
  readonly #takesStream: boolean;
  #held: JsonObject[] | undefined;
  #streams: ResumableStreams | undefined;
  #resumable: ResumableStream | undefined;

  constructor(request: IncomingMessage, response: ServerResponse) {
    this.headers = upwardHeaders(request.headers);
    this.#response = response;
    this.#takesStream = request.headers.accept?.includes(EVENT_STREAM) ?? false;
  }

  /** Keeps messages back until the answer, whose headers the agent needs. */
  holdMessages(): void {
    this.#held = [];
  }

  /** Lets the answer be a stream that the agent can resume, if the server's is one. */
  allowResuming(streams: ResumableStreams): void {
    this.#streams = streams;
  }

  readonly onPriming = (headers: HttpHeaders, retryMs: number | undefined): void => {
    const response = this.#response;
    if (!this.#streams || !this.#takesStream || response.headersSent || response.destroyed) return;
    this.#resumable = new ResumableStream(this.#streams, this.openOutlet(headers), retryMs);
  };

  openOutlet(headers?: HttpHeaders): StreamOutlet {
    const response = this.#response;
    this.openStream(headers);
    return {
      write: (text) => this.#write(text),
      end: (onSent) => {
        if (!response.destroyed && !response.writableEnded) response.end(onSent);
      },
      whenReady: () => whenDrained(response),
    };
  }

  emit(message: JsonObject, eventId?: string): void {
    if (this.#held) this.#held.push(message);
    else if (this.#resumable) this.#resumable.send(wireText(message));
    else if (this.#takesStream || this.#response.headersSent) {
      this.openStream();
      this.#write(eventOf(message, eventId));
    }
  }

  readonly whenReady = (): Promise<void> | undefined =>
    this.#resumable ? this.#resumable.whenReady() : whenDrained(this.#response);

  /** An agent that can resume its stream has not gone when it hangs up. */
  onGone(listener: () => void): void {
    if (this.#response.destroyed) listener();
    else this.#response.on('close', () => this.#response.writableEnded || this.#resumable || listener());
  }

  openStream(headers?: HttpHeaders): void {
    if (this.#response.headersSent) return;
    this.#response.writeHead(200, { ...downwardHeaders(headers), ...STREAM_HEADERS }).flushHeaders();
    // The server's own comments stop at the proxy, and clients give up on a stream that stays silent.
    const heartbeat = setInterval(() => this.#write(':\n\n'), HEARTBEAT_MS).unref();
    if (this.#response.destroyed) clearInterval(heartbeat);
    else this.#response.on('close', () => clearInterval(heartbeat));
  }

  /** Ends the response, in the form that the server chose. */
  answer(answer: AgentResponse, request: unknown = undefined): void {
    const { status, headers, reply, text = '' } = answer;
    if (this.#resumable) {
      const last = replyIn(request, answer);
      this.#resumable.end(last && wireText(last));
    } else if (this.#response.headersSent) this.#endStream([replyIn(request, answer)]);
    else if (!reply)
      this.#send(
        answer,
        headers?.['content-type']?.includes('json') ? JSON_TYPE : 'text/plain; charset=utf-8',
        text,
      );
    else if (
      status === 200 &&
      this.#takesStream &&
      (this.#held?.length || headers?.['content-type']?.startsWith(EVENT_STREAM))
    ) {
      this.#send(answer, EVENT_STREAM, [...(this.#held ?? []), reply].map((each) => eventOf(each)).join(''));
    } else this.#send(answer, JSON_TYPE, wireText(forRevision(reply, this.headers[VERSION_HEADER])));
  }

  answerBatch(answers: readonly AgentResponse[], requests: readonly unknown[]): void {
    const replies = answers
      .map((answer, index) => replyIn(requests[index], answer))
      .filter((reply) => reply !== undefined)
      .map((reply) => forRevision(reply, this.headers[VERSION_HEADER]));
    // A challenge or a lost session is told by its status alone.
    const refusal = answers.every(({ status }) => status > 400) ? answers[0] : undefined;
    if (this.#response.headersSent) this.#endStream(replies);
    else if (refusal || replies.length === 0) this.answer(refusal ?? { status: 202 });
    else this.#send({ status: 200 }, JSON_TYPE, `[${replies.map(wireText).join(',')}]`);
  }

  #send({ status, headers }: AgentResponse, type: string, body: string): void {
    const all = downwardHeaders(headers);
    if (body !== '') all['content-type'] = type;
    all['content-length'] = String(Buffer.byteLength(body));
    this.#response.writeHead(status, all).end(body);
  }

  #endStream(replies: readonly (JsonObject | undefined)[]): void {
    this.#response.end(replies.map((reply) => (reply ? eventOf(reply) : '')).join(''));
  }

  #write(text: string): void {
    if (this.#response.writableLength > MAX_UNREAD_BYTES) this.#response.destroy();
    else if (!this.#response.writableEnded) this.#response.write(text);
  }
}

function eventOf(message: JsonObject, id?: string): string {
  return `event: message\n${id === undefined ? '' : `id: ${id}\n`}data: ${wireText(message)}\n\n`;
}

function upwardHeaders(headers: IncomingHttpHeaders): AgentHeaders {
  const passed: Record<string, string> = {};
  for (const name in headers) {
    const value = headers[name];
    if (typeof value === 'string' && !NOT_UPWARDS.test(name)) passed[name] = value;
  }
  return passed;
}

function downwardHeaders(headers: HttpHeaders = {}): Record<string, string | string[]> {
  const passed: Record<string, string | string[]> = {};
  for (const name in headers) {
    const value = headers[name];
    if (value !== undefined && DOWNWARDS.test(name))
      passed[name] = name === 'set-cookie' ? value.split(NEXT_COOKIE) : value;
  }
  return passed;
}
