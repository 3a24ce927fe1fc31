import { createRequire } from 'node:module';
import type stringWidth from 'string-width';
import type wrapAnsi from 'wrap-ansi';

const MIN_WRAP_WIDTH = 24;
/** Text in which each character takes one column. Most is, and the libraries for the rest take 40 ms to start. */
const PLAIN = /^[ -~·…’█]*$/;

const load = <Export>(name: string): Export => createRequire(import.meta.url)(name).default;
let measure: typeof stringWidth | undefined;
let wrapAny: typeof wrapAnsi | undefined;

export function widthOf(text: string): number {
  if (PLAIN.test(text)) return text.length;
  measure ??= load<typeof stringWidth>('string-width');
  return measure(text);
}

/** Lines of at most `width` columns. A longer word keeps a line to itself. */
export function wrap(text: string, width: number): string[] {
  const columns = Math.max(width, MIN_WRAP_WIDTH);
  if (text.includes('\n')) return text.split('\n').flatMap((line) => wrap(line, width));
  if (text.length <= columns / 2) return [text];
  if (PLAIN.test(text))
    return text.match(new RegExp(`\\S.{0,${columns - 1}}(?<! )(?= |$)|\\S+`, 'g')) ?? [''];
  wrapAny ??= load<typeof wrapAnsi>('wrap-ansi');
  return wrapAny(text, columns).split('\n');
}
