import { tryParseJson } from '../../json/values.js';

/** The text of one row, not yet known to be JSON. */
export interface RowText {
  readonly line: number;
  readonly text: string;
}

/** `reply`: the object proved to be an API reply, and `end` is just inside its `servers` list. */
interface Span {
  readonly end: number;
  readonly kind: 'row' | 'reply' | 'unfinished';
}

const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?`;
const COMMENT = String.raw`\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)`;
/** What may stand between rows: space, commas, comments, a Markdown fence, record and end-of-file marks. */
const FILLER = new RegExp(String.raw`(?:[\s,\x1A\x1E]+|(?:#|\x60{3})[^\n]*|${COMMENT})*`, 'y');
const TOKEN = new RegExp(String.raw`${STRING}|(?<=[\s,{[])(?:${COMMENT})|\n[ \t]*(?=\{)|[{}]`, 'g');
const STRAY_ITEM = new RegExp(String.raw`(?:${STRING}|[^\n,\]"])+`, 'y');
const STRAY_LINE = /[^\n]+/y;
const LIST_OPENING = /\s*:\s*\[/y;
/** How far to read past a likely break for a sign that the row goes on after all. */
const MAX_LOOKAHEAD = 64 * 1024;

/**
 * Finds the rows in text that arrives in pieces: JSON lines, arrays and API replies, in any layout or mix.
 * It matches braces and parses nothing, so that a broken row ends where the next one starts.
 */
export class RowSplitter {
  #text = '';
  #at = 0;
  #line = 1;
  /** How far the current line is indented. */
  #indent = 0;
  readonly #open: ('array' | 'servers' | 'reply_tail')[] = [];

  /** The characters held back because their row has not ended yet. */
  get pending(): number {
    return this.#text.length - this.#at;
  }

  get line(): number {
    return this.#line;
  }

  /** Whether an array or reply is still open, which at the end of a file means that it was cut off. */
  get isInsideList(): boolean {
    return this.#open.length > 0;
  }

  /** The rows that this piece completes. Without a piece, those that the end of the text completes. */
  *split(piece?: string): Generator<RowText> {
    this.#text = this.#text.slice(this.#at) + (piece ?? '');
    this.#at = 0;
    const mayGoOn = (end: number) => piece !== undefined && end === this.#text.length;
    for (;;) {
      const start = this.#endOf(FILLER, this.#at) ?? this.#at;
      if (start === this.#text.length) return;
      // The last character may be half of a comment's opening.
      if (mayGoOn(start + 1)) return;
      this.#advance(start);
      if (this.#takeBracket()) continue;

      const inTail = this.#open.at(-1) === 'reply_tail';
      const { end, kind } =
        inTail || this.#text[start] === '{' ? this.#scanObject(inTail) : this.#scanStray();
      if (kind === 'unfinished' && (piece !== undefined || inTail)) return;
      if (kind === 'reply') this.#open.push('servers');
      else if (inTail) this.#open.pop();
      else yield { line: this.#line, text: this.#text.slice(start, end) };
      this.#advance(end);
    }
  }

  #takeBracket(): boolean {
    const character = this.#text[this.#at];
    if (character === '[') this.#open.push('array');
    else if (character !== ']' || !this.isInsideList) return false;
    else if (this.#open.pop() === 'servers') this.#open.push('reply_tail');
    this.#at++;
    return true;
  }

  /**
   * To the brace that closes the object. A line that opens another object no further in is a likely break:
   * the row ends there, unless it goes on to close as valid JSON.
   */
  #scanObject(inTail: boolean): Span {
    let depth = inTail ? 1 : 0;
    let mayBeReply = !inTail;
    let likelyBreak: number | undefined;
    TOKEN.lastIndex = this.#at;
    for (let match = TOKEN.exec(this.#text); match; match = TOKEN.exec(this.#text)) {
      const [token] = match;
      const end = TOKEN.lastIndex;
      if (likelyBreak !== undefined && end - likelyBreak > MAX_LOOKAHEAD)
        return { end: likelyBreak, kind: 'row' };
      if (token === '{') depth++;
      else if (token === '}' && --depth === 0) {
        const isWhole =
          likelyBreak === undefined || tryParseJson(this.#text.slice(this.#at, end)) !== undefined;
        return { end: isWhole ? end : (likelyBreak ?? end), kind: 'row' };
      } else if (token[0] === '\n') {
        if (!inTail && token.length - 1 <= this.#indent) likelyBreak ??= match.index;
      } else if (depth === 1 && mayBeReply) {
        const listStart = token === '"servers"' ? this.#endOf(LIST_OPENING, end) : undefined;
        if (listStart !== undefined) return { end: listStart, kind: 'reply' };
        mayBeReply = token !== '"server"' && token !== '"name"';
      }
    }
    return { end: likelyBreak ?? this.#text.length, kind: 'unfinished' };
  }

  #scanStray(): Span {
    const end = this.#endOf(this.isInsideList ? STRAY_ITEM : STRAY_LINE, this.#at) ?? this.#at + 1;
    return { end, kind: end === this.#text.length ? 'unfinished' : 'row' };
  }

  #endOf(sticky: RegExp, from: number): number | undefined {
    sticky.lastIndex = from;
    return sticky.test(this.#text) ? sticky.lastIndex : undefined;
  }

  #advance(to: number): void {
    const lines = this.#text.slice(this.#at, to).split('\n');
    if (lines.length > 1) this.#indent = lines.at(-1)?.search(/[^ \t]|$/) ?? 0;
    this.#line += lines.length - 1;
    this.#at = to;
  }
}
