import { defineConfig } from 'vitest/config';
import { importCompiledProduct, PRODUCT_FOLDERS } from './test/support/compiled-product.js';
import { LongestFirst } from './test/support/longest-first.js';
import { CHEAPER_GARBAGE, LESS_OPTIMISING } from './test/support/v8-flags.js';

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
    execArgv: [
      ...LESS_OPTIMISING,
      ...CHEAPER_GARBAGE,
      '--wasm-lazy-compilation',
      '--wasm-tiering-budget=2000000000',
    ],
    sequence: { sequencer: LongestFirst },
    maxWorkers: 3,
    // These limits only end a test that hangs, so they leave room for a slow machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 10 } },
  },
});
