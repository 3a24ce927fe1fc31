import { isAtLeast } from '../../../scoring/diff/index.js';
import { credentialsIn } from '../../common/secrets/index.js';
import { MAX_LIST_ITEMS } from '../../mcp/index.js';
import { refuses, type ToolStatus } from '../guard/admit-call.js';
import type { ListComparison, LockedView } from '../guard/locked-view.js';
import { profilesByName, type ToolProfile } from '../guard/tool-profile.js';
import type { CheckTrigger, SessionLog } from '../log/session-log.js';
import type { ProxySettings } from '../settings.js';
import type { AgentIdentity, ListReader, ListReading } from './list-reader.js';

/** A server that announces changes without end is listed no more often than this. */
const LEAST_GAP_MS = 200;
/** After a failed check, calls wait for another only once this many times its length has passed. */
const WAIT_FACTOR_AFTER_FAILURE = 10;

/**
 * What one session knows of the server's tools. A server may show one list to the agent and another to the
 * proxy's own check, so the latest of each is kept, and a mismatch in either counts.
 */
export class ToolWatch {
  /** The latest reading, if it failed. */
  failure: ListReading | undefined;
  readonly #view: LockedView | undefined;
  readonly #reader: ListReader;
  readonly #log: SessionLog;
  readonly #settings: ProxySettings;
  #identity: AgentIdentity | undefined;
  #credentials = '';
  #ofCheck: ListComparison | undefined;
  #ofListing: ListComparison | undefined;
  #lastLogged: ListComparison | undefined;
  /** Without a lock file: the live tools, for their schemas. */
  #live = new Map<string, ToolProfile>();
  /** Why calls must wait for a check that has not begun. */
  #due: CheckTrigger | undefined = 'first_contact';
  #running: { readonly done: Promise<void>; readonly holdsCalls: boolean } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lastStartedAt = Number.NEGATIVE_INFINITY;
  #nextCheckAfter = 0;
  #isStopped = false;

  constructor(view: LockedView | undefined, reader: ListReader, log: SessionLog, settings: ProxySettings) {
    this.#view = view;
    this.#reader = reader;
    this.#log = log;
    this.#settings = settings;
  }

  /** Notes who the agent is, once the server can be asked. Other credentials may be shown other tools. */
  noteAgent(identity: AgentIdentity, { isNew = false } = {}): void {
    const credentials = credentialsIn(identity.headers);
    const isOtherAgent = isNew || this.#identity === undefined || credentials !== this.#credentials;
    if (isOtherAgent) this.#due ??= 'first_contact';
    this.#identity = identity;
    this.#credentials = credentials;
    if (isOtherAgent) this.#schedule();
  }

  listChanged(): void {
    this.#due ??= 'list_changed';
    this.#ofListing = undefined;
    this.#live.clear();
    this.#schedule();
  }

  /** Waits for any check that is due, and gives the tool's status. */
  async statusOf(name: string): Promise<ToolStatus> {
    if (this.#wantsCheckFor(name)) this.#due ??= 'call';
    // The running check may have begun before the change. One more is enough, or a server could hold calls for ever.
    for (let round = 0; round < 2 && this.#holdsCallsTo(name); round++) await this.#check();
    const checked = this.failure === undefined;
    const locked = this.#view?.tools.get(name);
    const worse = worseFor(name, this.#ofCheck, this.#ofListing);
    const live = this.#view ? worse?.live.get(name) : this.#live.get(name);
    return { name, locked, live, mismatch: worse?.mismatches.get(name), checked };
  }

  /** Takes in the whole list that the agent's own request brought. */
  listed(reading: ListReading): void {
    const comparison = this.#compare(reading, 'listing');
    if (!comparison) return;
    this.#ofListing = comparison;
    // The mismatches that the last check found may have been fixed.
    if (comparison !== this.#ofCheck && this.#ofCheck?.mismatches.size) this.#due ??= 'listing';
  }

  /** Without a lock file, takes in one page that the agent was shown. */
  pageShown(profiles: ReadonlyMap<string, ToolProfile>): void {
    if (this.#live.size + profiles.size > MAX_LIST_ITEMS) this.#live.clear();
    for (const [name, profile] of profiles) this.#live.set(name, profile);
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  #wantsCheckFor(name: string): boolean {
    if (this.#running) return false;
    const now = performance.now();
    if (this.failure) return this.#settings.rules.requireCheck || now >= this.#nextCheckAfter;
    return !this.#view && !this.#live.has(name) && now - this.#lastStartedAt >= LEAST_GAP_MS;
  }

  #holdsCallsTo(name: string): boolean {
    if (!this.#view && this.#live.has(name)) return false;
    return this.#due !== undefined || this.#running?.holdsCalls === true;
  }

  #check(): Promise<void> {
    this.#running ??= { holdsCalls: this.#due !== undefined, done: this.#run(this.#due ?? 'interval') };
    return this.#running.done;
  }

  async #run(trigger: CheckTrigger): Promise<void> {
    this.#due = undefined;
    this.#lastStartedAt = performance.now();
    try {
      const reading = await this.#reader.read('tools', this.#identity ?? { message: {}, headers: {} });
      const now = performance.now();
      this.#nextCheckAfter =
        now +
        Math.min(WAIT_FACTOR_AFTER_FAILURE * (now - this.#lastStartedAt), this.#settings.checkIntervalMs);
      // Until the comparison is made, and if it throws, the server is unchecked.
      this.failure = reading;
      this.#ofCheck = this.#compare(reading, trigger) ?? this.#ofCheck;
    } finally {
      this.#running = undefined;
      this.#schedule();
    }
  }

  /** A list that could not be read clears no mismatch. */
  #compare(reading: ListReading, trigger: CheckTrigger): ListComparison | undefined {
    if (this.#isStopped) return undefined;
    const { list } = reading;
    if (list.state === 'failed') {
      this.failure = reading;
      if (this.#view) this.#log.unchecked(trigger, list.cause);
      return undefined;
    }
    const { items } = list.value;
    const comparison = this.#view?.compare(items);
    this.failure = undefined;
    if (comparison) this.#report(comparison, trigger, items.length);
    else this.#live = profilesByName(items, this.#settings.rules.overrides);
    return comparison;
  }

  /** Mismatches are logged when they are first seen, not at each check that finds the same list. */
  #report(comparison: ListComparison, trigger: CheckTrigger, toolCount: number): void {
    this.#log.checked(trigger, toolCount, comparison.mismatches.size);
    if (comparison === this.#lastLogged) return;
    this.#lastLogged = comparison;
    for (const mismatch of comparison.mismatches.values()) {
      const { tool: name, kind, level } = mismatch;
      this.#log.drifted({ subject: 'tool', name, kind, level }, refuses(this.#settings.rules, mismatch));
    }
  }

  #schedule(): void {
    if (!this.#view || !this.#identity || this.#running || this.#isStopped) return;
    clearTimeout(this.#timer);
    const waitMs = this.#due
      ? this.#lastStartedAt + LEAST_GAP_MS - performance.now()
      : this.#settings.checkIntervalMs;
    const check = () => this.#check().catch((error) => this.#settings.onWarning(`a check failed: ${error}`));
    if (waitMs <= 0) void check();
    else this.#timer = setTimeout(check, waitMs).unref();
  }
}

/** The comparison with the worse mismatch for a tool. */
function worseFor(name: string, one?: ListComparison, other?: ListComparison): ListComparison | undefined {
  const [first, second] = [one?.mismatches.get(name), other?.mismatches.get(name)];
  return first && (!second || isAtLeast(first.level, second.level)) ? one : other;
}
