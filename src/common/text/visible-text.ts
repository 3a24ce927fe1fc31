// Controls, bidirectional marks, zero-width and tag characters, fillers, line separators and lone surrogates.
const HIDDEN = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\uFFF9-\uFFFB\uFFFE\uFFFF]/gu;
const JOINERS_AND_SELECTORS = new Set(['\u200C', '\u200D', '\uFE0E', '\uFE0F']);
const NEEDS_JOINER = /[^\p{ASCII}\p{C}\p{Default_Ignorable_Code_Point}]\uFE0F?$/u;
const KEYCAP_END = '\uFE0F\u20E3';

/**
 * Spells out, as `\u{202E}`, each character that could hide text, reorder it or drive a terminal.
 * Line feeds and tabs stay, as do the joiners that emoji and Persian need.
 */
export function visibleText(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(HIDDEN, (character, offset: number, whole: string) => {
    if (character === '\n' || character === '\t') return character;
    if (whole.startsWith(KEYCAP_END, offset)) return character;
    const before = whole.slice(Math.max(0, offset - 3), offset);
    if (JOINERS_AND_SELECTORS.has(character) && NEEDS_JOINER.test(before) && !before.endsWith(character)) {
      return character;
    }
    return `\\u{${(character.codePointAt(0) ?? 0).toString(16).toUpperCase()}}`;
  });
}

/** A stranger's text as one visible line of at most `maxLength` characters. */
export function visibleLine(text: string, maxLength = 500): string {
  const line = visibleText(text.slice(0, maxLength * 4).replace(/[\t\n\r ]+/g, ' ')).trim();
  if (line.length <= maxLength && text.length <= maxLength * 4) return line;
  return `${line.slice(0, maxLength - 1).replace(/\p{Cs}$/u, '')}…`;
}

// GitHub Actions obeys `::` at the start of a line. It, Azure Pipelines and TeamCity obey `##[`, `##vso[` and
// `##teamcity[` anywhere in one.
const BLANK = String.raw`[\t\v\f\u0085\p{Zs}\p{Default_Ignorable_Code_Point}]|\u001B\[[\d;]*[A-Za-z]`;
const CI_COMMAND = new RegExp(String.raw`((?:^|[\n\r])(?:${BLANK})*):(?=:)|(?<=#)#(?=\w*\[)`, 'gu');

/** Escapes one character of each CI command in text about to be printed. JSON keeps its value. */
export function escapeCiCommands(text: string): string {
  return text.replace(CI_COMMAND, (_, lineStart?: string) =>
    lineStart === undefined ? '\\u0023' : `${lineStart}\\u003a`,
  );
}
