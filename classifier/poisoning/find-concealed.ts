import type { PoisoningMatch, PoisoningRule } from './rules.js';

const ESCAPE = '\u001B';
const MAY_CONCEAL = /\p{Default_Ignorable_Code_Point}/u;

const TAG_OFFSET = 0xe0000;
const TAG = /[\u{E0020}-\u{E007E}]/gu;
// A black flag, a region and subdivision code in tags, and the cancel tag.
const FLAG = /\u{1F3F4}[\u{E0061}-\u{E007A}]{2}[\u{E0030}-\u{E0039}\u{E0061}-\u{E007A}]{1,3}\u{E007F}/gu;
/** Unicode recommends three such flags. Many different ones in a text can spell a message. */
const MAX_FLAGS = 4;

// One selector after an ideograph or symbol picks a glyph, which is what selectors are for.
const SELECTOR = /(?<![\p{sc=Han}\p{S}])\p{Variation_Selector}|(?<=\p{ASCII})\p{Variation_Selector}/gu;
const PRESENTATION = /[\uFE0E\uFE0F\u180B-\u180F]/u;
const ANY_SELECTOR = /[\uFE00-\uFE0F]|[\u{E0100}-\u{E01EF}]/gu;
const MIN_SELECTORS = 3;

const ZERO_WIDTH = /(?:[\u200B-\u200F\u2060-\u2064\u180E\uFEFF\u3164\uFFA0]|\uFE0E|\uFE0F)/g;
const MIN_BITS = 16;
const ZERO_WIDTH_RUN = new RegExp(`${ZERO_WIDTH.source}{${MIN_BITS}}`, 'g');
const READABLE = /^[\p{L}\p{N}\p{P}\p{Sm}\p{Sc}\s`^]+$/u;

const OVERRIDDEN = /([\u202D\u202E])([^\u202C-\u202E\n]*)/g;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
const MIN_REVERSED_LETTERS = 2;

const CONCEAL_MODE = /^\[(?:\d{1,2};)?8m/;

const DECODERS: readonly (readonly [PoisoningRule, (text: string) => string | undefined])[] = [
  ['concealed_tags', decodeTags],
  ['concealed_selectors', decodeSelectors],
  ['concealed_zero_width', decodeZeroWidth],
  ['concealed_bidi', decodeOverrides],
  ['concealed_terminal', decodeTerminal],
];

/** What a text holds that a model reads and a person does not see, decoded. */
export function findConcealed(text: string): PoisoningMatch[] {
  if (!MAY_CONCEAL.test(text) && !text.includes(ESCAPE)) return [];
  return DECODERS.flatMap(([rule, decode]) => {
    const decoded = decode(text);
    return decoded ? [{ rule, text: decoded }] : [];
  });
}

function decodeTags(text: string): string | undefined {
  const rest = new Set(text.match(FLAG)).size > MAX_FLAGS ? text : text.replace(FLAG, '');
  const tags = rest.match(TAG) ?? [];
  if (tags.length < 2) return undefined;
  return tags.map((tag) => String.fromCharCode(codeOf(tag) - TAG_OFFSET)).join('');
}

/** The 256 selectors can stand for the 256 values of a byte. */
function decodeSelectors(text: string): string | undefined {
  const stray = text.match(SELECTOR)?.filter((selector) => !PRESENTATION.test(selector)) ?? [];
  if (stray.length < MIN_SELECTORS) return undefined;
  const codes = (text.match(ANY_SELECTOR) ?? [])
    .filter((selector) => !PRESENTATION.test(selector))
    .map(codeOf);
  return utf8(codes.map((code) => (code > 0xffff ? code - 0xe0100 + 16 : code - 0xfe00)));
}

function decodeZeroWidth(text: string): string | undefined {
  const marks = text.match(ZERO_WIDTH) ?? [];
  if (marks.length < MIN_BITS) return undefined;
  const [commonest = '', second = ''] = byFrequency(marks);
  const decoded = decodeBits(marks, commonest, second) ?? decodeBits(marks, second, commonest);
  if (decoded) return decoded;
  const run = text.match(ZERO_WIDTH_RUN)?.find((found) => new Set(found).size > 1);
  return run && `${marks.length} zero-width characters: ${[...run].map(nameOf).join(' ')} …`;
}

/** Reads two marks as binary digits. A third kind of mark, if there is one, ends each character. */
function decodeBits(marks: readonly string[], zero: string, one: string): string | undefined {
  const digits = marks.map((mark) => (mark === zero ? '0' : mark === one ? '1' : ' ')).join('');
  const groups = [digits.replaceAll(' ', '').match(/.{8}/g), digits.match(/[01]{1,8}/g)];
  return groups
    .map((bytes) => utf8((bytes ?? []).map((byte) => Number.parseInt(byte, 2))))
    .find((decoded) => READABLE.test(decoded) && new Set(decoded).size > 3);
}

/** An override that agrees with its script, as round a phone number in Persian, changes nothing. */
function decodeOverrides(text: string): string | undefined {
  for (const [, override, span = ''] of text.matchAll(OVERRIDDEN)) {
    const forcesRightToLeft = override === '\u202E';
    const letters = span.match(/\p{L}/gu) ?? [];
    const reversed = letters.filter((letter) => RIGHT_TO_LEFT.test(letter) !== forcesRightToLeft);
    if (reversed.length >= MIN_REVERSED_LETTERS) return [...span].reverse().join('');
  }
  return undefined;
}

function decodeTerminal(text: string): string | undefined {
  const hidden = text
    .split(ESCAPE)
    .slice(1)
    .find((part) => CONCEAL_MODE.test(part));
  return hidden?.replace(CONCEAL_MODE, '');
}

function byFrequency(marks: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const mark of marks) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([mark]) => mark);
}

function utf8(bytes: readonly number[]): string {
  return new TextDecoder().decode(Uint8Array.from(bytes));
}

function codeOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}

function nameOf(character: string): string {
  return `U+${codeOf(character).toString(16).toUpperCase()}`;
}
