export interface MethodVersion {
  readonly version: string;
  /** Once reports carry a version in public, what it computes may no longer change. */
  readonly released: boolean;
  /** The first release of the package that computes it. */
  readonly release: string;
  readonly summary: string;
}

/** Newest first. Any change to a rule, a weight or the classifier needs a new entry; see docs/developing/method.md. */
export const METHOD_VERSIONS: readonly [MethodVersion, ...MethodVersion[]] = [
  {
    version: '2.0.0',
    released: true,
    release: '0.2.0',
    summary:
      'Scores packages, judges what definitions say, caps grave faults, and lets history only lower a score.',
  },
  { version: '1.0.0', released: true, release: '0.1.0', summary: 'The first method.' },
];

export const METHOD: string = METHOD_VERSIONS[0].version;
