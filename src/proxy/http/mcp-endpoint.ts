import type { IncomingMessage } from 'node:http';
import { isObject, type JsonObject } from '../../../json/values.js';
import { type MessageExchange, RPC_CODES } from '../../mcp/index.js';
import { ByteQueue, failureOfError } from '../../net/index.js';
import { MAX_MESSAGE_BYTES } from '../limits.js';
import { type AgentResponse, GUARD_ERROR_CODE, relayed, rpcError } from '../messages/answer.js';
import { isModern } from '../messages/fields.js';
import { type Malformation, parseBody, TOO_LARGE } from '../messages/parse-body.js';
import { refuseMalformed } from '../session/session.js';
import type { SessionSource } from '../session/session-source.js';
import { SESSION_HEADER } from '../upstream/upstream.js';
import type { Responder } from './responder.js';
import { parseEventId, resumableStreams } from './resumable-streams.js';
import { type SessionEntry, SessionTable } from './session-table.js';
import { withLoginAdvice } from './sign-in.js';

const JSON_BODY = /^application\/json\s*(?:;|$)/i;
const NOT_JSON = { code: RPC_CODES.invalidRequest, problem: 'Content-Type must be application/json' };
const NO_SESSION = {
  unknown: { status: 404, reason: 'unknown_session', words: 'the session has ended; initialize again' },
  full: { status: 503, reason: 'too_many_sessions', words: 'no session is free' },
} as const;

/** The methods of Streamable HTTP, for both eras. */
export class McpEndpoint {
  readonly #source: SessionSource;
  readonly #table: SessionTable;
  readonly #streams = resumableStreams();

  constructor(source: SessionSource) {
    this.#source = source;
    this.#table = new SessionTable(source);
  }

  async serve(request: IncomingMessage, responder: Responder): Promise<void> {
    if (request.method === 'POST') return this.#post(request, responder);
    if (request.method === 'GET' && this.#resume(responder)) return;
    // A command has no stream or session to offer until it has been initialized.
    const { settings, gate } = this.#source;
    const mayExist =
      !gate.isShut() && (settings.target.kind === 'http' || SESSION_HEADER in responder.headers);
    if (mayExist && request.method === 'GET')
      return this.#inSession(responder, {}, (entry) => this.#listen(entry, responder));
    if (mayExist && request.method === 'DELETE')
      return this.#inSession(responder, {}, (entry) => this.#delete(entry, responder));
    responder.answer({ status: 405, headers: { allow: mayExist ? 'GET, POST, DELETE' : 'POST' } });
  }

  close(): Promise<void> {
    return this.#table.close();
  }

  async #post(request: IncomingMessage, responder: Responder): Promise<void> {
    if (!JSON_BODY.test(request.headers['content-type'] ?? '')) return this.#refuse(responder, NOT_JSON, 415);
    const bytes = await readWhole(request);
    if (!bytes) return this.#refuse(responder, TOO_LARGE, 413);
    const body = parseBody(bytes);
    if (body.kind === 'malformed') return this.#refuse(responder, body, 400, body.value);
    if (body.kind === 'single') return this.#postOne(body.message, responder);

    const { values } = body;
    return this.#inSession(responder, values.find(isObject) ?? {}, async (entry) => {
      const answers = await Promise.all(values.map((value) => entry.session.handle(value, responder)));
      const settled = answers.map((answer) => this.#table.settle(entry, responder.headers, {}, answer));
      const advised = settled.map((answer, index) =>
        withLoginAdvice(answer, values[index], responder.headers, this.#source),
      );
      responder.answerBatch(await Promise.all(advised), values);
    });
  }

  #postOne(message: JsonObject, responder: Responder): Promise<void> {
    if (message.method === 'initialize') responder.holdMessages();
    else if (!isModern(message)) responder.allowResuming(this.#streams);
    return this.#inSession(responder, message, async (entry) => {
      const answer = await entry.session.handle(message, responder);
      const settled = this.#table.settle(entry, responder.headers, message, answer);
      responder.answer(await withLoginAdvice(settled, message, responder.headers, this.#source), message);
    });
  }

  /** Whether the request asked to resume one of the proxy's own streams. */
  #resume(responder: Responder): boolean {
    const last = parseEventId(responder.headers['last-event-id']);
    if (!last) return false;
    const stream = this.#streams.get(last.key);
    if (last.position === 'end') responder.answer({ status: 204 });
    else if (stream) stream.resume(responder.openOutlet(), last.position);
    else responder.answer(rpcError(undefined, GUARD_ERROR_CODE, 'this stream is no longer kept', 410));
    return true;
  }

  async #listen(entry: SessionEntry, responder: Responder): Promise<void> {
    const { headers } = responder;
    const answer = await answerOf(
      entry.session.listen({
        headers,
        onGone: (listener) => responder.onGone(listener),
        whenReady: responder.whenReady,
        onOpen: () => responder.openStream(),
        onMessage: (message, eventId) => responder.emit(message, eventId),
      }),
    );
    // Some servers give 404 for a stream that they don't offer, so this answer says nothing of the session.
    responder.answer(await withLoginAdvice(answer, undefined, headers, this.#source));
  }

  async #delete(entry: SessionEntry, responder: Responder): Promise<void> {
    const { headers } = responder;
    const answer = await answerOf(entry.session.upstream.endSession(headers));
    // If the server keeps the session and the agent comes back to it, it is taken up again.
    if (SESSION_HEADER in headers && answer.status !== 401 && answer.status !== 403)
      await this.#table.end(entry, 'closed');
    responder.answer(answer);
  }

  async #inSession(
    responder: Responder,
    message: JsonObject,
    serve: (entry: SessionEntry) => Promise<void>,
  ): Promise<void> {
    const entry = this.#table.enter(responder.headers, message);
    if (typeof entry === 'string') {
      const { status, reason, words } = NO_SESSION[entry];
      this.#source.sessionlessLog.refused(message, reason);
      return responder.answer(rpcError(message.id, GUARD_ERROR_CODE, words, status));
    }
    try {
      await serve(entry);
    } finally {
      this.#table.leave(entry);
    }
  }

  #refuse(responder: Responder, malformation: Malformation, status: number, value?: unknown): void {
    responder.answer({ ...refuseMalformed(this.#source.sessionlessLog, value, malformation), status });
  }
}

/** The server's answer to a GET or a DELETE. It may hold an error, but no result, which would pass unjudged. */
async function answerOf(asked: Promise<MessageExchange | undefined>): Promise<AgentResponse> {
  try {
    const exchange = await asked;
    const answer = exchange ? relayed({}, exchange) : { status: 200 };
    return answer.status >= 400 ? answer : { status: answer.status < 300 ? answer.status : 502 };
  } catch (error) {
    return rpcError(
      null,
      GUARD_ERROR_CODE,
      `the server failed to answer (${failureOfError(error).detail})`,
      502,
    );
  }
}

/** `undefined` as soon as the body is known to be over the limit. The rest of it is dropped. */
function readWhole(request: IncomingMessage): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > MAX_MESSAGE_BYTES) return resolve(undefined);
    const body = new ByteQueue();
    request.on('data', (chunk: Buffer) => {
      if (body.size <= MAX_MESSAGE_BYTES) body.push(chunk);
      if (body.size > MAX_MESSAGE_BYTES) resolve(undefined);
    });
    request.on('end', () => resolve(body.take()));
    request.on('error', reject);
  });
}
