import type { MethodVersion } from '../scoring/method.js';
import { changedWithoutVersion } from './check.js';
import type { Pin } from './pins.js';

export type PinDecision = { readonly pin: Pin } | { readonly refusal: string };

/**
 * What to pin for a version, given what it is now. A version that is not released may be pinned again on
 * request. A released one may only after a refactoring: the same definitions, and the same reports.
 */
export function nextPin(version: MethodVersion, old: Pin | undefined, now: Pin, repin: boolean): PinDecision {
  const pin = { ...now, corpus: now.corpus ?? old?.corpus ?? null };
  if (!old) return { pin };
  const sameDefinitions = old.definitions === now.definitions;
  // The same code on other samples: only the samples have changed.
  if (sameDefinitions && old.fingerprint === now.fingerprint) return { pin };
  if (!repin) return { refusal: changedWithoutVersion() };
  const sameOnCorpus = !old.corpus || old.corpus.digest === pin.corpus?.digest;
  const isRefactoring = sameDefinitions && old.samples?.digest === now.samples?.digest && sameOnCorpus;
  if (isRefactoring || !version.released) return { pin };
  return {
    refusal: `method ${version.version} is released and its reports would differ: add a version to scoring/method.ts`,
  };
}
