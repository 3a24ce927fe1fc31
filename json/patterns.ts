import { type AST, RegExpParser } from '@eslint-community/regexpp';
import { RE2JS } from 're2js';

const LAST_CODE_POINT = 0x10ffff;
/** `.`, `\d`, `\s` and `\w` treat this code point and all later ones alike. */
const FIRST_ASTRAL = 0x10000;
const ANYTHING = rangeOf(0, LAST_CODE_POINT);

/** Held here because the schema check replaces the global one while it runs. */
const NativeRegExp = RegExp;
const parser = new RegExpParser();
const rangesBySet = new Map<string, string>();

export interface PatternMatcher {
  test(text: string): boolean;
}

/**
 * A schema's pattern as the `u` flag takes it, or `undefined` if it is not an ECMAScript regular expression.
 * That flag refuses needless escapes such as `\_`, which other engines allow, so they are respelt.
 */
export function unicodePattern(pattern: string): string | undefined {
  const respelt = pattern.replace(/\\(.)/g, (sequence, character: string) =>
    /[-_ !"#%&',:;<=>@`~]/.test(character) ? `\\x${character.charCodeAt(0).toString(16)}` : sequence,
  );
  return [pattern, respelt].find(compiles);
}

/**
 * Matches a schema's pattern as ECMAScript does, in time linear in the text. `undefined` when the linear
 * engine can't take the pattern: it is invalid, has a look-around or a back-reference, or repeats something
 * more than 1,000 times.
 */
export function linearMatcher(pattern: string): PatternMatcher | undefined {
  const source = unicodePattern(pattern);
  if (source === undefined) return undefined;
  try {
    const re2 = toRe2(parser.parsePattern(source, 0, source.length, { unicode: true }));
    // A leading group makes re2js use its DFA for anchored patterns too, which is much faster on long texts.
    return RE2JS.compile(`()${re2}`);
  } catch {
    return undefined;
  }
}

function compiles(pattern: string): boolean {
  try {
    return new NativeRegExp(pattern, 'u').unicode;
  } catch {
    return false;
  }
}

/** The same pattern in RE2's syntax. Throws for what RE2 lacks. */
function toRe2(node: AST.Node): string {
  switch (node.type) {
    case 'Pattern':
    case 'CapturingGroup':
    case 'Group':
      if (node.type === 'Group' && node.modifiers) break;
      return `(?:${node.alternatives.map(toRe2).join('|')})`;
    case 'Alternative':
      return node.elements.map(toRe2).join('');
    case 'Quantifier':
      return `(?:${toRe2(node.element)}){${node.min},${Number.isFinite(node.max) ? node.max : ''}}`;
    case 'Assertion':
      if (node.kind === 'lookahead' || node.kind === 'lookbehind') break;
      return node.raw;
    case 'Character':
    case 'CharacterSet':
      return `[${rangesOf(node) || `^${ANYTHING}`}]`;
    case 'CharacterClass': {
      const ranges = node.elements.map(rangesOf).join('');
      // RE2 has no spelling for an empty class.
      return ranges === ''
        ? `[${node.negate ? '' : '^'}${ANYTHING}]`
        : `[${node.negate ? '^' : ''}${ranges}]`;
    }
  }
  throw new Error(`RE2 cannot match ${node.raw}`);
}

function rangesOf(node: AST.CharacterClassElement | AST.CharacterSet): string {
  if (node.type === 'Character') return rangeOf(node.value, node.value);
  if (node.type === 'CharacterClassRange') return rangeOf(node.min.value, node.max.value);
  const ranges = rangesBySet.get(node.raw) ?? scanSet(node.raw);
  rangesBySet.set(node.raw, ranges);
  return ranges;
}

/** Asks `RegExp` which code points a set such as `.`, `\s` or `\p{L}` holds, since RE2's sets differ. */
function scanSet(set: string): string {
  const member = new NativeRegExp(set, 'u');
  const last = /^\\p/i.test(set) ? LAST_CODE_POINT : FIRST_ASTRAL;
  let ranges = '';
  let start: number | undefined;
  for (let codePoint = 0; codePoint <= last; codePoint++) {
    if (member.test(String.fromCodePoint(codePoint))) start ??= codePoint;
    else if (start !== undefined) {
      ranges += rangeOf(start, codePoint - 1);
      start = undefined;
    }
  }
  return start === undefined ? ranges : ranges + rangeOf(start, LAST_CODE_POINT);
}

function rangeOf(first: number, last: number): string {
  return `\\x{${first.toString(16)}}-\\x{${last.toString(16)}}`;
}
