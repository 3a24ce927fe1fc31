import { type AST, RegExpParser } from '@eslint-community/regexpp';
import { unicodePattern } from '../../../json/patterns.js';

const MAX_SAMPLE_LENGTH = 10_000;
export const MAX_PATTERN_LENGTH = 2000;
// Tried in this order for a class, so that samples look like ordinary input.
const PRINTABLE = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index));
const CHARACTERS = ['a', '1', 'A', ...PRINTABLE.slice(1), ' ', '\n', '\t', 'é', 'я', '中'];

/**
 * A short string that should match a simple regular expression: each choice takes its first alternative, and
 * look-arounds are passed over, so the caller must verify it. Open-ended repeats grow to reach `minLength`.
 */
export function samplePattern(pattern: string, minLength = 0): string | undefined {
  const source = pattern.length > MAX_PATTERN_LENGTH ? undefined : unicodePattern(pattern);
  if (source === undefined) return undefined;
  const tree = new RegExpParser().parsePattern(source, 0, source.length, { unicode: true });
  const shortest = sampleOf(tree, { missing: 0 });
  return shortest.length >= minLength ? shortest : sampleOf(tree, { missing: minLength - shortest.length });
}

/** `length.missing` is how many characters the repeats still have to add. */
function sampleOf(node: AST.Node, length: { missing: number }): string {
  switch (node.type) {
    case 'Pattern':
    case 'Group':
    case 'CapturingGroup': {
      const parts = node.alternatives[0]?.elements.map((element) => sampleOf(element, length)) ?? [];
      return parts.join('').slice(0, MAX_SAMPLE_LENGTH);
    }
    case 'Quantifier': {
      const sample = sampleOf(node.element, length);
      if (sample === '') return sample;
      const extra = Math.max(0, Math.min(node.max - node.min, Math.ceil(length.missing / sample.length)));
      length.missing -= extra * sample.length;
      return sample.repeat(Math.min(node.min + extra, MAX_SAMPLE_LENGTH / sample.length));
    }
    case 'Character':
      return String.fromCodePoint(node.value);
    case 'CharacterClass':
    case 'CharacterSet': {
      // It matches one character, so testing it can't backtrack.
      const member = new RegExp(node.raw, 'u');
      return [...CHARACTERS, ...node.raw].find((character) => member.test(character)) ?? '';
    }
    default:
      return '';
  }
}
