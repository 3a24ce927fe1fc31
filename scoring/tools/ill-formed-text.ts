import { pointerOf, type ValueLocation, visitStrings } from '../../classifier/poisoning/visit-strings.js';

export interface IllFormedText {
  readonly character: 'a NUL character' | 'a lone surrogate';
  readonly pointer: string;
}

/** The first string or key that PostgreSQL, a C string or a strict JSON parser would refuse or cut short. */
export function findIllFormedText(definition: unknown): IllFormedText | undefined {
  let first: [string, ValueLocation] | undefined;
  visitStrings(definition, (text, place) => {
    if (text.includes('\0') || !text.isWellFormed()) first ??= [text, place];
  });
  if (!first) return undefined;
  const [text, place] = first;
  return {
    character: text.includes('\0') ? 'a NUL character' : 'a lone surrogate',
    pointer: pointerOf(place),
  };
}
