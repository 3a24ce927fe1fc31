export interface MethodVersion {
  readonly version: string;
  /** Once reports carry a version in public, what it computes may no longer change. */
  readonly released: boolean;
  readonly summary: string;
}

/** Newest first. Any change to a rule, a weight or the classifier needs a new entry; see docs/scoring.md. */
export const METHOD_VERSIONS: readonly [MethodVersion, ...MethodVersion[]] = [
  { version: '2.0.0', released: false, summary: 'Bounds the text that is read of one server.' },
  { version: '1.0.0', released: true, summary: 'The first method.' },
];

export const METHOD: string = METHOD_VERSIONS[0].version;
