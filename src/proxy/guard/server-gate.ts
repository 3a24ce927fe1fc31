import type { JsonObject } from '../../../json/values.js';
import { serverBreaches } from '../../gate/index.js';
import { isCall, isId, type Target } from '../../mcp/index.js';
import type { SessionLog } from '../log/session-log.js';
import { ACCEPTED, type AgentResponse, explicitError } from '../messages/answer.js';
import type { ProxyRules, ProxySettings } from '../settings.js';

/** Why the policy forbids the server at a given time, or `undefined` if it is allowed then. */
export function whyForbidden(
  target: Target,
  { policy, serverName }: ProxyRules,
  now: number,
): string | undefined {
  const launch =
    target.kind === 'http'
      ? { kind: target.kind, url: target.url, headers: {} }
      : { kind: target.kind, command: target.command, args: [...target.args], env: {} };
  const words = serverBreaches(policy, serverName, launch, now).map((breach) => breach.words);
  return words.length > 0 ? `the policy forbids this server: ${words.join('; ')}` : undefined;
}

/** Refuses everything while the policy forbids the server: from the start, or once its exception expires. */
export class ServerGate {
  readonly #settings: ProxySettings;
  readonly #log: SessionLog;
  readonly #shutting = new AbortController();
  /** Set if the server needs an exception, so that an expiry also stops a server that gets no requests. */
  readonly #timer: NodeJS.Timeout | undefined;
  #reason: string | undefined;

  constructor(settings: ProxySettings, log: SessionLog) {
    this.#settings = settings;
    this.#log = log;
    if (whyForbidden(settings.target, settings.rules, Number.POSITIVE_INFINITY) !== undefined)
      this.#timer = setInterval(() => this.isShut(), settings.checkIntervalMs).unref();
    this.isShut();
  }

  /** Aborts when the server is found to be forbidden. */
  get signal(): AbortSignal {
    return this.#shutting.signal;
  }

  isShut(): boolean {
    if (this.#timer && this.#reason === undefined) {
      const { target, rules, onWarning } = this.#settings;
      this.#reason = whyForbidden(target, rules, Date.now());
      if (this.#reason === undefined) return false;
      onWarning(`${this.#reason}; every request is refused`);
      this.#shutting.abort();
    }
    return this.#reason !== undefined;
  }

  /** The answer to a message for a forbidden server. Its status is 200, since clients hide the body of an error. */
  refusalOf(message: JsonObject): AgentResponse | undefined {
    if (!this.isShut()) return undefined;
    if (!isCall(message) || !isId(message.id)) return ACCEPTED;
    this.#log.refused(message, 'forbidden_server');
    return explicitError(message, `${this.#reason}.`);
  }

  close(): void {
    clearInterval(this.#timer);
  }
}
