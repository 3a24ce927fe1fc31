import type { Change, Level } from '../../scoring/diff/change.js';
import type { PackageChange } from '../../scoring/packages/package-history.js';
import type { CardComparison, Status } from '../../scoring/report.js';

/** The events that go to the feed and the webhook. */
export type Alert = 'escalation' | 'card_drift' | 'outage';

export type EventDetail =
  | {
      readonly kind: 'status_changed';
      readonly before: Status;
      readonly after: Status;
      readonly reason?: string;
      /** These are its remotes' statuses. A package gives the server's own. */
      readonly remotesOnly?: true;
    }
  | {
      readonly kind: 'tools_changed';
      readonly url: string | null;
      /** The package whose tools changed, such as `npm:@example/diary`. `url` is then `null`. */
      readonly package?: string;
      readonly level: Level;
      readonly changes: Change[];
    }
  | ({ readonly kind: 'package_changed' } & PackageChange)
  | { readonly kind: 'card_drifted'; readonly card: CardComparison }
  | { readonly kind: 'delisted' | 'relisted' };

/** Something that changed between a server's observations. */
export type NewEvent = EventDetail & { readonly alert: Alert | null };
