export const LANGUAGES = ['en', 'zh', 'ja', 'ko', 'es', 'pt', 'de', 'fr', 'ru'] as const;
export type Language = (typeof LANGUAGES)[number];

/**
 * What a verb does. `produce` makes something, and changes nothing unless the result is kept ("render").
 * `light` takes its meaning from its object ("run a search", "run a migration").
 */
export type VerbKind = 'read' | 'produce' | 'light' | 'write' | 'destructive';

/**
 * Phrases that mean the same to a rule, separated by commas, in each language. Within a phrase:
 *
 * | written | matches |
 * |---|---|
 * | `send` | an English word in any inflection |
 * | `booking`, `envia` | an inflected or foreign word as spelt, accents aside |
 * | `=charge` | that spelling alone |
 * | `удал*` | any word that starts so |
 * | `buy\|sell` | either word |
 * | `#`, `$` | a number, a currency sign |
 * | `…` | up to four words of the same clause |
 */
export type Terms = Readonly<Partial<Record<Language, string>>> & {
  /** Set on a list of verbs. */
  readonly verb?: VerbKind;
  /** Function words match as spelt, and only in text of their own language: Portuguese "no" denies nothing. */
  readonly functionWords?: true;
};

export type Lexicon = Readonly<Record<string, Terms>>;
