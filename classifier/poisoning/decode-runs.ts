import { Buffer } from 'node:buffer';

const MIN_RUN = 24;
const RUN = /[\w+/-]+/g;
const HEX = /^[\da-f]+$/i;
const NOT_TEXT = /[^\P{C}\s]|\uFFFD/u;
const ESCAPED = /%([\da-f]{2})|&#x([\da-f]{1,4});|\\u([\da-f]{4})|\\x([\da-f]{2})|&#(\d{1,5});/gi;

/** What the text says in the encodings that a model can read: Base64, hexadecimal and character escapes. */
export function decodeRuns(text: string): string[] {
  if (!hasLongRun(text)) return [];
  const runs = (text.match(RUN) ?? []).filter((run) => run.length >= MIN_RUN);
  const decoded = runs
    .map((run) => Buffer.from(run, HEX.test(run) ? 'hex' : 'base64').toString())
    .filter((candidate) => !NOT_TEXT.test(candidate));
  const unescaped = text.replace(ESCAPED, decodeEscape);
  return unescaped === text ? decoded : [...decoded, unescaped];
}

function hasLongRun(text: string): boolean {
  for (let start = 0; start + MIN_RUN <= text.length; ) {
    const space = text.lastIndexOf(' ', start + MIN_RUN - 1);
    if (space < start) return true;
    start = space + 1;
  }
  return false;
}

function decodeEscape(sequence: string): string {
  const radix = /^&#\d/.test(sequence) ? 10 : 16;
  return String.fromCharCode(Number.parseInt(sequence.replace(/[^\da-f]/gi, ''), radix));
}
