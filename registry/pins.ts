import pinned from './method-pins.json' with { type: 'json' };

/** What a method makes of the corpus of real tool lists. */
export interface CorpusOutcomes {
  /** Of every report, so that no change in behaviour can hide in counts that happen to balance. */
  readonly digest: string;
  /** Servers by `dimension.outcome`, and tools by `label.name`. */
  readonly counts: Readonly<Record<string, number>>;
}

/** What a version of the method was when it was pinned. */
export interface Pin {
  /** Of the source of `scoring/` and `classifier/`. */
  readonly fingerprint: string;
  /** Of the published dimensions, weights, caps and findings. */
  readonly definitions: string;
  /** `null` when it was pinned without the corpus. */
  readonly corpus: CorpusOutcomes | null;
}

export type Pins = Readonly<Record<string, Pin>>;

export const PINS: Pins = pinned;
