import { vi } from 'vitest';

/**
 * For a test that waits for one request to time out while others must be answered in time. A mock server
 * answers within milliseconds, so this leaves room for a slow and busy machine.
 */
export const SHORT_TIMEOUT_MS = 1000;

/** Only a test that has already failed waits this long. */
const PATIENCE = { timeout: 120_000, interval: 20 };

/** Resolves with the condition's value once it is truthy. */
export const until = (condition) => vi.waitUntil(condition, PATIENCE);

/** Resolves with the check's value once it stops throwing. */
export const eventually = (check) => vi.waitFor(check, PATIENCE);
