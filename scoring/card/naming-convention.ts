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

const COUNTERPARTS: Readonly<Record<string, string>> = {
  tool_not_served: 'tool_not_in_card',
  tool_not_in_card: 'tool_not_served',
  parameter_not_served: 'parameter_not_in_card',
  parameter_not_in_card: 'parameter_not_served',
};

/** The differences that would be gone if the card spelled its names as the server does. */
export function fixedByRenaming(differences: CardComparison['differences']): CardComparison['differences'] {
  const keyOf = (kind: string | undefined, tool: string, parameter = '') =>
    `${kind} ${fold(`${tool} ${parameter}`)}`;
  const present = new Set(differences.map(({ kind, tool, parameter }) => keyOf(kind, tool, parameter)));
  const folded = (names: unknown) =>
    [names]
      .flat()
      .map((name) => fold(String(name)))
      .sort()
      .join();
  return differences.filter(({ kind, tool, parameter, card, live }) =>
    kind === 'required_differs'
      ? folded(card) === folded(live)
      : present.has(keyOf(COUNTERPARTS[kind], tool, parameter)),
  );
}

function fold(name: string): string {
  return name.replace(/[-_]/g, '').toLowerCase();
}
