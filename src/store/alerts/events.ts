import type { Change, Level } from '../../../scoring/diff/change.js';
import { type Gain, gainOf } from '../../../scoring/diff/gains.js';
import type { PackageChange } from '../../../scoring/packages/package-history.js';
import type { CardComparison, Status } from '../../../scoring/report.js';

/** The events that go to the feed and the webhook. */
export type Alert = 'escalation' | 'card_drift' | 'outage' | (typeof NOTICES)[number];

/** The alerts in which we take back what an escalation claimed, or claim it again. */
export const NOTICES = ['withdrawal', 'restoration'] as const;

export interface Withdrawal {
  readonly at: string;
  readonly reason: string;
}

export type RecordedChange = Change & { readonly withdrawn?: Withdrawal };

/** What an event that lists changes gets once one of its claims has been withdrawn. */
export interface Marks {
  /** Set while every one of its escalations is withdrawn. */
  readonly withdrawn?: Withdrawal;
  /** When a claim of it was last withdrawn or restored. */
  readonly revisedAt?: string;
}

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
      readonly changes: RecordedChange[];
    }
  | {
      readonly kind: 'alert_withdrawn' | 'alert_restored';
      /** The escalation that it is about, and when that was observed. */
      readonly eventId: number;
      readonly observedAt: string;
      readonly url: string | null;
      readonly package?: string;
      readonly reason: string;
      /** Only the claims that it withdraws or restores. */
      readonly changes: RecordedChange[];
    }
  | ({ readonly kind: 'package_changed' } & PackageChange)
  | {
      /** The tools on its card changed: declared, not observed. */
      readonly kind: 'declared_changed';
      /** The card's address. */
      readonly url: string;
      readonly level: Level;
      readonly changes: RecordedChange[];
    }
  | { readonly kind: 'card_drifted'; readonly card: CardComparison }
  | { readonly kind: 'delisted' | 'relisted' };

/** Something that changed between a server's observations. */
export type NewEvent = EventDetail & Marks & { readonly alert: Alert | null };

/** An event as the columns of its row. */
export function eventColumns(event: NewEvent) {
  const { kind, alert, ...detail } = event;
  return { kind, alert, detail: JSON.stringify(detail), ...gainColumns(event) };
}

function gainColumns(event: NewEvent): { gained: Gain[] | null; standing: Gain[] | null } {
  if (event.alert && event.kind === 'package_changed')
    return { gained: ['install_script'], standing: ['install_script'] };
  if (!event.alert || !('changes' in event)) return { gained: null, standing: null };
  const changes: readonly RecordedChange[] = event.changes;
  const gainsOf = (some: readonly Change[]) => [...new Set(some.flatMap((change) => gainOf(change) ?? []))];
  // A withdrawal is itself never withdrawn, though all that it quotes is.
  const standing = changes.filter(({ withdrawn }) => !withdrawn || event.alert === 'withdrawal');
  return { gained: gainsOf(changes), standing: gainsOf(standing) };
}
