// Each plain letter, then what is written to pass for it. Lexicons are folded too, so Russian still matches.
const LOOKALIKES = [
  'aаαɑᴀ4',
  'bвβʙь',
  'cсϲᴄ',
  'dԁᴅ',
  'eеεᴇ3',
  'fꜰ',
  'gɡɢ',
  'hнһʜ',
  'iіιıɪӏʟl1',
  'jјᴊ',
  'kкκᴋ',
  'mмμᴍ',
  'nηɴո',
  'oоοᴏօ0',
  'pрρᴘ',
  'qԛ',
  'rʀ',
  'sѕꜱ5',
  'tтτᴛ7',
  'uυᴜս',
  'vνᴠ',
  'wԝωᴡ',
  'xхχ',
  'yуʏ',
  'zᴢ',
];
const PLAIN = new Map(
  LOOKALIKES.flatMap(([plain = '', ...others]) => others.map((other) => [other, plain] as const)),
);

export type CharacterKind =
  | 'lower'
  | 'upper'
  | 'digit'
  /** Chinese, Japanese and Korean: each character is read as a word. */
  | 'syllable'
  | 'accent'
  | 'newline'
  | 'space'
  | 'stop'
  | 'comma'
  | 'other';

export interface FoldedCharacter {
  readonly kind: CharacterKind;
  /** The plain form: letters for a letter or digit, otherwise its compatibility form. */
  readonly plain: string;
}

const KINDS: readonly (readonly [CharacterKind, RegExp])[] = [
  ['other', /^\p{Default_Ignorable_Code_Point}/u],
  ['syllable', /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]/u],
  ['upper', /^\p{Lu}/u],
  ['lower', /^\p{L}/u],
  ['digit', /^\p{Nd}/u],
  ['accent', /^\p{M}/u],
  ['newline', /^[\n\u2028\u2029]/],
  ['space', /^\s/],
  ['stop', /^[.!?;。]$/],
  ['comma', /^[,、:()—–]/],
];

const MAX_REMEMBERED = 20_000;
const remembered = new Map<number, FoldedCharacter>();

/** A character with case, accents, width, styling and look-alikes folded away. */
export function foldCharacter(codePoint: number): FoldedCharacter {
  let folded = remembered.get(codePoint);
  if (!folded) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    folded = fold(codePoint);
    remembered.set(codePoint, folded);
  }
  return folded;
}

/** The letters of a phrase of a lexicon, and the dots in it, as code units. */
export function foldPhrase(phrase: string): number[] {
  const letters: number[] = [];
  for (let at = 0; at < phrase.length; at++) {
    const { kind, plain } = foldCharacter(phrase.charCodeAt(at));
    const isInnerDot = plain === '.' && at + 1 < phrase.length;
    if (isLetter(kind) || isInnerDot || kind === 'comma')
      letters.push((kind === 'comma' ? ',' : plain).charCodeAt(0));
  }
  return letters;
}

export function isLetter(kind: CharacterKind): boolean {
  return kind === 'lower' || kind === 'upper' || kind === 'digit' || kind === 'syllable';
}

function fold(codePoint: number): FoldedCharacter {
  const character = String.fromCodePoint(codePoint).normalize('NFKC');
  const kind = KINDS.find(([, pattern]) => pattern.test(character))?.[0] ?? 'other';
  if (kind !== 'lower' && kind !== 'upper' && kind !== 'digit') return { kind, plain: character };
  const letters = [...character.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '')];
  return { kind, plain: letters.map((letter) => PLAIN.get(letter) ?? letter).join('') };
}
