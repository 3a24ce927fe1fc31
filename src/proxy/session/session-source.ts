import { VERSION } from '../../common/process/version.js';
import { StdioTransport } from '../../mcp/index.js';
import { createHttp, type Http } from '../../net/index.js';
import { LockedView } from '../guard/locked-view.js';
import { ServerGate } from '../guard/server-gate.js';
import { AuditLog } from '../log/audit-log.js';
import { SessionLog } from '../log/session-log.js';
import type { ProxySettings } from '../settings.js';
import { ChannelUpstream } from '../upstream/channel-upstream.js';
import type { Upstream, UpstreamEvents } from '../upstream/upstream.js';
import { UrlUpstream } from '../upstream/url-upstream.js';
import { Session } from './session.js';

/** Takes the place of a forbidden server, which is never started or contacted. */
const NO_UPSTREAM: Upstream = {
  ownsSession: false,
  send: () => Promise.reject(new Error('the policy forbids this server')),
  listen: async () => undefined,
  endSession: async () => undefined,
  close: async () => undefined,
};

/** Opens sessions, and holds what they share: the log, the lock file and the connections. */
export class SessionSource {
  readonly settings: ProxySettings;
  readonly http: Http;
  /** For what is refused before it reaches a session. */
  readonly sessionlessLog: SessionLog;
  readonly gate: ServerGate;
  readonly #log: AuditLog;
  readonly #view: LockedView | undefined;

  /** Throws an `InputError` if the log cannot be written. */
  constructor(settings: ProxySettings) {
    const { target, rules, env } = settings;
    this.settings = settings;
    const start = { event: 'start', ...describe(settings) } as const;
    const origin = { server: rules.serverName || start.upstream, ...settings.logIdentity };
    this.#log = new AuditLog(settings.logSink, origin, start, settings.onWarning);
    this.#view = rules.locked && new LockedView(rules.locked, rules.overrides);
    this.sessionlessLog = new SessionLog(this.#log, settings.logArguments, null);
    this.gate = new ServerGate(settings, this.sessionlessLog);
    // Requests are not paced, and a 429 is passed to the agent.
    const allowedOrigins = target.kind === 'http' ? [target.url] : [];
    this.http = createHttp({ allowedOrigins, hostRate: 0, obeyRetryAfter: false, env });
  }

  open(): Session {
    const { settings, gate } = this;
    const log = new SessionLog(this.#log, settings.logArguments);
    return new Session({
      settings,
      gate,
      view: this.#view,
      log,
      openUpstream: (events) => this.#upstream(events),
    });
  }

  /** Call it once every session has ended. */
  async close(): Promise<void> {
    this.gate.close();
    await this.http.close();
    this.#log.close();
  }

  #upstream(events: UpstreamEvents): Upstream {
    const { target, env, onStderr } = this.settings;
    if (this.gate.isShut()) return NO_UPSTREAM;
    if (target.kind === 'http') return new UrlUpstream(target, this.http, events);
    return new ChannelUpstream(
      (listener) => new StdioTransport(target, { ...listener, onStderr }, { env }),
      events,
    );
  }
}

/** A URL's path and a command's arguments are left out, since either may hold a key. */
function describe({ target, rules }: ProxySettings) {
  return {
    version: VERSION,
    upstream: target.kind === 'http' ? new URL(target.url).origin : target.command,
    server: rules.serverName || null,
    drift_policy: rules.locked ? rules.driftPolicy : 'not_checked',
    fail_on: rules.failOn ?? null,
    require_check: rules.requireCheck,
    forbidden_capabilities: rules.policy.forbiddenCapabilities,
  };
}
