/** Most code that a test runs, PGlite's above all, runs too briefly to repay what V8 would spend on optimising it. */
export const LESS_OPTIMISING = ['--no-turbo-inlining', '--interrupt-budget=1000000'];

/** The cores are busy with other tests, so threads that help to collect garbage would only wait for each other. */
export const CHEAPER_GARBAGE = [
  '--single-threaded-gc',
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
];
