import pinned from './method-pins.json' with { type: 'json' };

/** What a method makes of a set of observations. */
export interface PinnedOutcomes {
  /** Of every report, so that no change in behaviour can hide in counts that happen to balance. */
  readonly digest: string;
  /** Servers by `dimension.outcome`, and tools by `label.name`. */
  readonly counts: Readonly<Record<string, number>>;
}

/** What a version of the method was when it was pinned. */
export interface Pin {
  /** Of the source of `scoring/`, `classifier/` and `json/`. */
  readonly fingerprint: string;
  /** Of the published dimensions, weights, caps and findings. */
  readonly definitions: string;
  /** On the repository's own samples. Method 1.0.0 was pinned without them. */
  readonly samples?: PinnedOutcomes;
  /** An extra check on real tool lists; `null` when it was pinned without the corpus. */
  readonly corpus: PinnedOutcomes | null;
}

export type Pins = Readonly<Record<string, Pin>>;

export const PINS: Pins = pinned;
