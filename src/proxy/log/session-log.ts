import { randomBytes } from 'node:crypto';
import { isObject, type JsonObject } from '../../../json/values.js';
import type { Drift } from '../guard/locked-view.js';
import type { Decision, LoggedDecision } from '../guard/verdict.js';
import { MAX_LOGGED_NAME_LENGTH } from '../limits.js';
import { paramsOf } from '../messages/fields.js';
import type { AuditLog } from './audit-log.js';

export type CheckTrigger = 'first_contact' | 'list_changed' | 'listing' | 'interval' | 'call';
export type EndCause =
  | 'closed'
  | 'expired'
  | 'idle'
  | 'evicted'
  | 'replaced'
  | 'upstream_closed'
  | 'no_handshake'
  | 'forbidden_server'
  | 'shutdown';

const MAX_DRIFTED_TOOLS = 100;

/** One message of the agent, as far as it has come. */
export interface Trace {
  readonly message: unknown;
  /** Ties the lines of one request together. */
  readonly serial: number;
  readonly startedAt: number;
  readonly attempt: number;
}

/** The lines of one session, and the counts from which its summary is computed. */
export class SessionLog {
  /** Our own, since the server's session id is a credential. */
  readonly #session: string | null;
  readonly #log: AuditLog;
  readonly #logsArguments: boolean;
  readonly #startedAt = performance.now();
  readonly #decisions: Record<Decision, number> = { allow: 0, block: 0, retry: 0, rewrite: 0 };
  readonly #checks = { completed: 0, failed: 0 };
  readonly #driftedTools = new Set<string>();
  #sawDrift = false;
  #lastCheckFailed = false;
  #calls = 0;
  #uncheckedCalls = 0;
  #lostLines = 0;
  #serial = 0;

  constructor(
    log: AuditLog,
    logsArguments: boolean,
    session: string | null = randomBytes(6).toString('hex'),
  ) {
    this.#session = session;
    this.#log = log;
    this.#logsArguments = logsArguments;
  }

  trace(message: unknown): Trace {
    return { message, serial: ++this.#serial, startedAt: performance.now(), attempt: 1 };
  }

  /** Records that a call is being forwarded. If this fails, the call must not be sent. */
  forward({ message, serial, attempt }: Trace): boolean {
    const { tool, args } = this.#partsOf(message);
    const entry = {
      event: 'forward',
      session: this.#session,
      request: serial,
      tool,
      attempt,
      arguments: args,
    } as const;
    return this.#log.write(entry, { fresh: true });
  }

  decide(
    { message, serial, startedAt, attempt }: Trace,
    { decision, reason, detail, warnings }: LoggedDecision,
  ): void {
    const { method, tool, args } = this.#partsOf(message);
    this.#decisions[decision]++;
    if (method === 'tools/call' && decision !== 'retry') this.#calls++;
    if (warnings?.includes('unchecked')) this.#uncheckedCalls++;
    this.#write('decision', {
      request: serial,
      method,
      tool,
      decision,
      latency_ms: millisecondsSince(startedAt),
      attempt,
      reason,
      detail,
      warnings: warnings?.length ? warnings : undefined,
      arguments: args,
    });
  }

  /** Records that a message was turned away at once. */
  refused(message: unknown, reason: string, detail?: string): void {
    this.decide(this.trace(message), { decision: 'block', reason, detail });
  }

  checked(trigger: CheckTrigger, tools: number, mismatches: number): void {
    this.#checks.completed++;
    this.#lastCheckFailed = false;
    this.#write('catalog_check', {
      trigger,
      status: mismatches > 0 ? 'drifted' : 'clean',
      tools,
      mismatches,
    });
  }

  unchecked(trigger: CheckTrigger, reason: string): void {
    this.#checks.failed++;
    this.#lastCheckFailed = true;
    this.#write('catalog_check', { trigger, status: 'unchecked', reason });
  }

  drifted({ subject, name, kind, level }: Drift, refused: boolean): void {
    const shown = nameIn(name);
    this.#sawDrift = true;
    const tool = subject === 'tool' ? shown : null;
    if (tool !== null && this.#driftedTools.size < MAX_DRIFTED_TOOLS) this.#driftedTools.add(tool);
    const prompt = subject === 'prompt' ? shown : undefined;
    this.#write('catalog_drift', { subject, tool, prompt, kind, level, refused });
  }

  end(cause: EndCause): void {
    // A session is clean only if its last check succeeded and no call went unchecked.
    const wasWatched = this.#checks.completed > 0 && !this.#lastCheckFailed && this.#uncheckedCalls === 0;
    const withoutDrift = wasWatched
      ? { detected: false, status: 'clean' }
      : { detected: null, status: 'unchecked' };
    const { detected, status } = this.#sawDrift ? { detected: true, status: 'drifted' } : withoutDrift;
    this.#write('summary', {
      reason: cause,
      duration_ms: millisecondsSince(this.#startedAt),
      calls: this.#calls,
      decisions: this.#decisions,
      checks: this.#checks,
      drift_detected: detected,
      drift_status: status,
      drifted_tools: [...this.#driftedTools],
      lost_lines: this.#lostLines,
    });
  }

  #write(event: 'decision' | 'catalog_check' | 'catalog_drift' | 'summary', fields: JsonObject): void {
    if (!this.#log.write({ event, session: this.#session, ...fields })) this.#lostLines++;
  }

  #partsOf(message: unknown): { method: string | null; tool: string | null; args?: unknown } {
    if (!isObject(message)) return { method: null, tool: null };
    if (message.method !== 'tools/call') return { method: nameIn(message.method), tool: null };
    const params = paramsOf(message);
    return {
      method: message.method,
      tool: nameIn(params.name),
      args: this.#logsArguments ? params.arguments : undefined,
    };
  }
}

function nameIn(value: unknown): string | null {
  return typeof value === 'string' ? value.slice(0, MAX_LOGGED_NAME_LENGTH) : null;
}

function millisecondsSince(start: number): number {
  return Math.round((performance.now() - start) * 100) / 100;
}
