import type { CardComparison } from '../report.js';

const CONVENTIONS: readonly (readonly [string, RegExp])[] = [
  ['snake_case', /^[a-z\d]+(?:_[a-z\d]+)+$/],
  ['kebab-case', /^[a-z\d]+(?:-[a-z\d]+)+$/],
  ['camelCase', /^[a-z][a-z\d]*[A-Z][A-Za-z\d]*$/],
  ['PascalCase', /^[A-Z][a-z][A-Za-z\d]*$/],
];

/** One name as the card and the live list each spell it. */
export interface Respelling {
  readonly card: string;
  readonly live: string;
}

/** Pairs names that are on one side only and differ in nothing but case and separators. */
export function respellingsOf(onlyInCard: readonly string[], onlyLive: readonly string[]): Respelling[] {
  const fold = (name: string) => name.replace(/[-_]/g, '').toLowerCase();
  const liveByFold = new Map(onlyLive.map((name) => [fold(name), name]));
  return onlyInCard.flatMap((card) => {
    const live = liveByFold.get(fold(card));
    return live === undefined ? [] : [{ card, live }];
  });
}

/** The card's naming convention and the live list's, if all respelled names agree on them. */
export function namingConventionOf(respellings: readonly Respelling[]): CardComparison['namingConvention'] {
  const soleConvention = (side: keyof Respelling) =>
    CONVENTIONS.find(([, pattern]) => respellings.every((names) => pattern.test(names[side])))?.[0];
  const [card, live] = [soleConvention('card'), soleConvention('live')];
  return card && live && card !== live ? { card, live } : undefined;
}
