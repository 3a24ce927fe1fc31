import porter from 'natural/lib/natural/stemmers/porter_stemmer.js';

/** `s` is a plural or a third person, `participle` ends in -ed and `gerund` in -ing. */
export type Form = 'base' | 's' | 'participle' | 'gerund';

/**
 * Strips a lower-case English word's inflection. Only Porter's first and last steps run: the others
 * would make one word of "execute" and "execution", and a noun is no evidence of an action.
 */
export function stemOf(word: string): string {
  if (word.length < 3) return word;
  let stem = word.endsWith('s') ? porter.step1a(word) : word;
  // "Filings" and "listings" are nouns, and no forms of "file" and "list".
  if (stem.endsWith('ed') || word.endsWith('ing')) stem = porter.step1b(stem);
  if (stem.endsWith('y')) return porter.step1c(stem);
  if (stem.endsWith('e')) return porter.step5a(stem);
  return stem.endsWith('ll') ? porter.step5b(stem) : stem;
}

export function formOf(word: string): Form {
  if (word.length < 4) return 'base';
  if (word.endsWith('s')) return /[siu]s$/.test(word) ? 'base' : 's';
  if (word.endsWith('ed')) return /^embed$|eed$|^shred$/.test(word) ? 'base' : 'participle';
  return word.endsWith('ing') && !/^(?:p|r|br|str|s)ing$/.test(word) ? 'gerund' : 'base';
}
