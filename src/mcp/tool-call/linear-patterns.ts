import { LRUCache } from 'lru-cache';
import { linearMatcher, type PatternMatcher } from '../../../json/patterns.js';

const NativeRegExp = RegExp;

const matchers = new LRUCache<string, PatternMatcher>({
  max: 256,
  memoMethod: (pattern) => linearMatcher(pattern) ?? new NativeRegExp(pattern, 'u'),
});

const LinearRegExp = new Proxy(NativeRegExp, {
  construct: (_, [pattern, flags]) =>
    flags === 'u' ? matchers.memo(pattern) : new NativeRegExp(pattern, flags),
});

/**
 * Runs the schema interpreter with linear-time matching for every pattern that allows it. The interpreter has
 * no setting for its engine and calls `new RegExp(pattern, 'u')`, so that constructor is replaced for the length
 * of this synchronous call. A time limit must lie inside `check`, as its expiry skips `finally` blocks.
 */
export function withLinearPatterns<Result>(check: () => Result): Result {
  globalThis.RegExp = LinearRegExp;
  try {
    return check();
  } catch (error) {
    // A matcher that was stopped midway may hold half-built state.
    matchers.clear();
    throw error;
  } finally {
    globalThis.RegExp = NativeRegExp;
  }
}
