/** A value in two parts, so that an unchanged server costs only `nightly` each night. */
export interface Packed {
  /** The blob of everything that an unchanged server repeats. */
  readonly digest: string;
  /** JSON of the rest: times, latencies and counts. */
  readonly nightly: string;
}
