import type { LockedView } from '../guard/locked-view.js';
import type { SessionLog } from '../log/session-log.js';
import type { ProxyRules } from '../settings.js';
import type { ListReader } from './list-reader.js';
import type { Relay } from './relay.js';
import type { ToolWatch } from './tool-watch.js';

/** What serves the requests of one session. */
export interface SessionParts {
  readonly rules: ProxyRules;
  /** `undefined` without a lock file. */
  readonly view: LockedView | undefined;
  readonly log: SessionLog;
  readonly relay: Relay;
  readonly reader: ListReader;
  readonly watch: ToolWatch;
}
