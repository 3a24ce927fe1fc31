import { defineConfig } from 'vitest/config';
import { importCompiledProduct, PRODUCT_FOLDERS } from './test/support/compiled-product.js';
import { LongestFirst } from './test/support/longest-first.js';

export default defineConfig({
  plugins: [importCompiledProduct],
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    setupFiles: ['test/support/setup.ts'],
    forceRerunTriggers: PRODUCT_FOLDERS.map((folder) => `${import.meta.dirname}/${folder}/**`),
    // Files share their worker's modules: loading the product anew for each one would take most of the run.
    isolate: false,
    server: { deps: { external: [/\/\.test-build\//] } },
    // Most code runs too briefly to repay V8's costliest optimising, and PGlite's above all.
    execArgv: [
      '--no-turbo-inlining',
      '--wasm-lazy-compilation',
      '--wasm-tiering-budget=2000000000',
      '--min-semi-space-size=32',
      '--max-semi-space-size=32',
    ],
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    // These limits only end a test that hangs, so they leave room for a slow machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 10 } },
  },
});
