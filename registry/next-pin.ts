import type { MethodVersion } from '../scoring/method.js';
import { changedWithoutVersion } from './check.js';
import type { Pin } from './pins.js';

export type PinDecision = { readonly pin: Pin } | { readonly refusal: string };

/**
 * What to pin for a version, given what it is now. A version that is not released may be pinned again on
 * request. A released one may only after a refactoring: the same definitions, and the same corpus reports.
 */
export function nextPin(version: MethodVersion, old: Pin | undefined, now: Pin, repin: boolean): PinDecision {
  if (!old) return { pin: now };
  const sameDefinitions = old.definitions === now.definitions;
  if (sameDefinitions && old.fingerprint === now.fingerprint && !repin) return { pin: old };
  if (!repin) return { refusal: changedWithoutVersion() };
  if (!version.released) return { pin: { ...now, corpus: now.corpus ?? old.corpus } };
  if (!now.corpus)
    return {
      refusal: `method ${version.version} is released: set ASSAY_CORPUS to show that no report differs`,
    };
  if (sameDefinitions && old.corpus?.digest === now.corpus.digest) return { pin: now };
  return {
    refusal: `method ${version.version} is released and its reports would differ: add a version to scoring/method.ts`,
  };
}
