import { randomUUID } from 'node:crypto';
import { isObject, type JsonObject } from '../../../json/values.js';
import { credentialsIn } from '../../common/secrets/index.js';
import { MODERN_VERSION } from '../../mcp/index.js';
import { IDLE_SESSION_MS, MAX_COMMAND_SESSIONS, MAX_SESSIONS } from '../limits.js';
import type { EndCause } from '../log/session-log.js';
import { type Answer, lostSession } from '../messages/answer.js';
import { isGreeting, isModern } from '../messages/fields.js';
import type { Session } from '../session/session.js';
import type { SessionSource } from '../session/session-source.js';
import { type AgentHeaders, SESSION_HEADER, VERSION_HEADER } from '../upstream/upstream.js';

/** Begins the ids that the proxy makes, for servers whose transport has none. */
const OWN_ID = 'assay-';
const SWEEP_MS = 60_000;

/** A session, and how the table holds it. */
export interface Seat {
  readonly session: Session;
  key?: string;
  /** The requests and streams under way. */
  users: number;
  lastUsedAt: number;
  /** The server has accepted something in it. */
  isEstablished: boolean;
  /** Its `initialize` brought no session id, so the next is not expected to. */
  isStateless: boolean;
  /** Set once it takes no more requests. */
  leaving?: EndCause;
}

/**
 * Finds the session of each HTTP request. The server's session ids pass unchanged. Requests without one share
 * a session for each era and set of credentials.
 */
export class SessionTable {
  readonly #source: SessionSource;
  readonly #isCommand: boolean;
  readonly #seats = new Set<Seat>();
  readonly #byKey = new Map<string, Seat>();
  readonly #endings = new Set<Promise<void>>();
  readonly #sweeper = setInterval(() => this.#endIdle(), SWEEP_MS).unref();
  #isClosed = false;

  constructor(source: SessionSource) {
    this.#source = source;
    this.#isCommand = source.settings.target.kind === 'stdio';
  }

  /** The request's session, which the caller must `leave`; or why it has none. */
  enter(headers: AgentHeaders, message: JsonObject): Seat | 'unknown' | 'full' {
    const seat = this.#find(headers, message);
    if (typeof seat !== 'string') seat.users++;
    return seat;
  }

  /** Learns from an answer what became of the session, and gives the answer that the agent gets. */
  settle(seat: Seat, headers: AgentHeaders, message: JsonObject, answer: Answer): Answer {
    const isAccepted = isGreeting(message) ? isObject(answer.reply?.result) : answer.status < 400;
    seat.isEstablished ||= isAccepted;
    if (lostSession(headers, answer)) this.retire(seat, 'expired');
    if (message.method !== 'initialize' || !isAccepted || seat.key !== undefined || seat.leaving)
      return answer;

    const id = seat.session.upstream.ownsSession ? answer.headers?.[SESSION_HEADER] : OWN_ID + randomUUID();
    seat.isStateless = seat.session.isShared = id === undefined;
    this.#hold(seat, id === undefined ? this.#sharedKey(headers, message) : `id ${id}`);
    return { ...answer, headers: { ...answer.headers, [SESSION_HEADER]: id } };
  }

  leave(seat: Seat): void {
    seat.users--;
    seat.lastUsedAt = performance.now();
    if (seat.users === 0 && !seat.isEstablished) void this.end(seat, seat.leaving ?? 'no_handshake');
  }

  /** Ends a session once the requests under way have their answers. */
  retire(seat: Seat, cause: EndCause): void {
    this.#release(seat, cause);
    void seat.session.drain().then(() => this.end(seat, cause));
  }

  async end(seat: Seat, cause: EndCause): Promise<void> {
    if (!this.#seats.delete(seat)) return;
    this.#release(seat, cause);
    const ending = seat.session.end(cause).finally(() => this.#endings.delete(ending));
    this.#endings.add(ending);
    await ending;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#sweeper);
    for (const seat of this.#seats) void this.end(seat, 'shutdown');
    await Promise.all(this.#endings);
  }

  #find(headers: AgentHeaders, message: JsonObject): Seat | 'unknown' | 'full' {
    if (message.method === 'initialize') {
      const shared = this.#byKey.get(this.#sharedKey(headers, message));
      return shared?.isStateless ? shared : this.#open();
    }
    const id = headers[SESSION_HEADER];
    const key = id === undefined ? this.#sharedKey(headers, message) : `id ${id}`;
    const known = this.#byKey.get(key);
    if (known) return known;
    if (id !== undefined && (this.#isCommand || id.startsWith(OWN_ID))) return 'unknown';
    // An id that is new to the proxy may be good at the server, as after a restart.
    const seat = this.#open();
    if (seat === 'full') return seat;
    seat.session.isShared = id === undefined;
    this.#hold(seat, key);
    return seat;
  }

  #sharedKey(headers: AgentHeaders, message: JsonObject): string {
    const era = isModern(message) || headers[VERSION_HEADER] === MODERN_VERSION ? 'modern' : 'legacy';
    return this.#isCommand ? era : `${era} ${credentialsIn(headers)}`;
  }

  #open(): Seat | 'full' {
    if (this.#isClosed || !this.#makeRoom()) return 'full';
    const session = this.#source.open();
    const seat: Seat = { session, users: 0, lastUsedAt: 0, isEstablished: false, isStateless: false };
    session.onUpstreamClosed = (reason) => {
      this.#source.settings.onWarning(`a session ended: ${reason}`);
      void this.end(seat, 'upstream_closed');
    };
    this.#seats.add(seat);
    return seat;
  }

  #makeRoom(): boolean {
    if (this.#seats.size < (this.#isCommand ? MAX_COMMAND_SESSIONS : MAX_SESSIONS)) return true;
    const [stalest] = this.#unused().sort((one, other) => one.lastUsedAt - other.lastUsedAt);
    if (stalest) void this.end(stalest, 'evicted');
    return stalest !== undefined;
  }

  #endIdle(): void {
    const since = performance.now() - IDLE_SESSION_MS;
    for (const seat of this.#unused()) if (seat.lastUsedAt <= since) void this.end(seat, 'idle');
  }

  #unused(): Seat[] {
    return [...this.#seats].filter(({ users }) => users === 0);
  }

  #hold(seat: Seat, key: string): void {
    const earlier = this.#byKey.get(key);
    if (earlier) this.retire(earlier, 'replaced');
    seat.key = key;
    this.#byKey.set(key, seat);
  }

  #release(seat: Seat, cause: EndCause): void {
    seat.leaving ??= cause;
    if (seat.key !== undefined && this.#byKey.get(seat.key) === seat) this.#byKey.delete(seat.key);
  }
}
