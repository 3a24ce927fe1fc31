import { randomUUID } from 'node:crypto';
import { isObject, type JsonObject } from '../../../json/values.js';
import { credentialsIn } from '../../common/secrets/index.js';
import { MODERN_VERSION } from '../../mcp/index.js';
import { IDLE_SESSION_MS, MAX_COMMAND_SESSIONS, MAX_SESSIONS } from '../limits.js';
import type { EndCause } from '../log/session-log.js';
import { type AgentResponse, lostSession } from '../messages/answer.js';
import { isHandshake, isModern } from '../messages/fields.js';
import type { Session } from '../session/session.js';
import type { SessionSource } from '../session/session-source.js';
import { type AgentHeaders, SESSION_HEADER, VERSION_HEADER } from '../upstream/upstream.js';

/** Begins the ids that the proxy makes, for servers whose transport has none. */
const OWN_ID = 'assay-';
const SWEEP_MS = 60_000;

/** A session, and how the table holds it. */
export interface SessionEntry {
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
  endCause?: EndCause;
}

/**
 * Finds the session of each HTTP request. The server's session ids pass unchanged. Requests without one share
 * a session for each era and set of credentials.
 */
export class SessionTable {
  readonly #source: SessionSource;
  readonly #isCommand: boolean;
  readonly #entries = new Set<SessionEntry>();
  readonly #byKey = new Map<string, SessionEntry>();
  readonly #endings = new Set<Promise<void>>();
  readonly #sweeper = setInterval(() => this.#endIdle(), SWEEP_MS).unref();
  #isClosed = false;

  constructor(source: SessionSource) {
    this.#source = source;
    this.#isCommand = source.settings.target.kind === 'stdio';
  }

  /** The request's session, which the caller must `leave`; or why it has none. */
  enter(headers: AgentHeaders, message: JsonObject): SessionEntry | 'unknown' | 'full' {
    const entry = this.#find(headers, message);
    if (typeof entry !== 'string') entry.users++;
    return entry;
  }

  /** Learns from an answer what became of the session, and gives the answer that the agent gets. */
  settle(
    entry: SessionEntry,
    headers: AgentHeaders,
    message: JsonObject,
    answer: AgentResponse,
  ): AgentResponse {
    const isAccepted = isHandshake(message) ? isObject(answer.reply?.result) : answer.status < 400;
    entry.isEstablished ||= isAccepted;
    if (lostSession(headers, answer)) this.retire(entry, 'expired');
    if (message.method !== 'initialize' || !isAccepted || entry.key !== undefined || entry.endCause)
      return answer;

    const id = entry.session.upstream.ownsSession ? answer.headers?.[SESSION_HEADER] : OWN_ID + randomUUID();
    entry.isStateless = entry.session.isShared = id === undefined;
    this.#hold(entry, id === undefined ? this.#sharedKey(headers, message) : `id ${id}`);
    return { ...answer, headers: { ...answer.headers, [SESSION_HEADER]: id } };
  }

  leave(entry: SessionEntry): void {
    entry.users--;
    entry.lastUsedAt = performance.now();
    if (entry.users === 0 && !entry.isEstablished) void this.end(entry, entry.endCause ?? 'no_handshake');
  }

  /** Ends a session once the requests under way have their answers. */
  retire(entry: SessionEntry, cause: EndCause): void {
    this.#release(entry, cause);
    void entry.session.drain().then(() => this.end(entry, cause));
  }

  async end(entry: SessionEntry, cause: EndCause): Promise<void> {
    if (!this.#entries.delete(entry)) return;
    this.#release(entry, cause);
    const ending = entry.session.end(cause).finally(() => this.#endings.delete(ending));
    this.#endings.add(ending);
    await ending;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#sweeper);
    for (const entry of this.#entries) void this.end(entry, 'shutdown');
    await Promise.all(this.#endings);
  }

  #find(headers: AgentHeaders, message: JsonObject): SessionEntry | 'unknown' | 'full' {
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
    const entry = this.#open();
    if (entry === 'full') return entry;
    entry.session.isShared = id === undefined;
    this.#hold(entry, key);
    return entry;
  }

  #sharedKey(headers: AgentHeaders, message: JsonObject): string {
    const era = isModern(message) || headers[VERSION_HEADER] === MODERN_VERSION ? 'modern' : 'legacy';
    return this.#isCommand ? era : `${era} ${credentialsIn(headers)}`;
  }

  #open(): SessionEntry | 'full' {
    if (this.#isClosed || !this.#makeRoom()) return 'full';
    const session = this.#source.open();
    const entry: SessionEntry = {
      session,
      users: 0,
      lastUsedAt: 0,
      isEstablished: false,
      isStateless: false,
    };
    session.onUpstreamClosed = (reason) => {
      this.#source.settings.onWarning(`a session ended: ${reason}`);
      void this.end(entry, 'upstream_closed');
    };
    this.#entries.add(entry);
    return entry;
  }

  #makeRoom(): boolean {
    if (this.#entries.size < (this.#isCommand ? MAX_COMMAND_SESSIONS : MAX_SESSIONS)) return true;
    const [stalest] = this.#unused().sort((one, other) => one.lastUsedAt - other.lastUsedAt);
    if (stalest) void this.end(stalest, 'evicted');
    return stalest !== undefined;
  }

  #endIdle(): void {
    const since = performance.now() - IDLE_SESSION_MS;
    for (const entry of this.#unused()) if (entry.lastUsedAt <= since) void this.end(entry, 'idle');
  }

  #unused(): SessionEntry[] {
    return [...this.#entries].filter(({ users }) => users === 0);
  }

  #hold(entry: SessionEntry, key: string): void {
    const earlier = this.#byKey.get(key);
    if (earlier) this.retire(earlier, 'replaced');
    entry.key = key;
    this.#byKey.set(key, entry);
  }

  #release(entry: SessionEntry, cause: EndCause): void {
    entry.endCause ??= cause;
    if (entry.key !== undefined && this.#byKey.get(entry.key) === entry) this.#byKey.delete(entry.key);
  }
}
