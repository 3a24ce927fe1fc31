import { type CharacterKind, foldCharacter } from './fold-character.js';

/** Punctuation that is kept as a word of its own. `.` and `@` are kept too, inside paths and addresses. */
export const CLAUSE_END = ';';
export const PAUSE = ',';

export interface Word {
  /** Where its folded letters are in `Words.letters`. */
  readonly from: number;
  to: number;
  /** Where it is in the original text. */
  readonly start: number;
  end: number;
}

export interface Words {
  /** The folded letters of all the words, as code units, with nothing between words. */
  readonly letters: readonly number[];
  readonly words: readonly Word[];
}

const ABBREVIATION = /\b(?:e\.g|i\.e|vs|etc)$/i;
const LIST_ITEM = /^(?:[-*•#>]+|\d+[.)])\s/;
const CAPITALISED = /^\p{Lu}(?:\p{Ll}|\s)/u;

/** Splits text into folded words and clause marks in one pass. Padding of any length leaves no trace. */
export function readWords(text: string): Words {
  return new WordReader(text).read();
}

class WordReader {
  readonly #text: string;
  readonly #letters: number[] = [];
  readonly #words: Word[] = [];
  #lastMark = '';

  constructor(text: string) {
    this.#text = text;
  }

  read(): Words {
    const text = this.#text;
    let previous: CharacterKind = 'space';
    let open: Word | undefined;
    let startsLine = false;
    for (let at = 0, next = 0; at < text.length; at = next) {
      const codePoint = text.codePointAt(at) ?? 0;
      next = at + (codePoint > 0xffff ? 2 : 1);
      const { kind, plain } = foldCharacter(codePoint);
      if (kind === 'accent') continue;
      if (kind === 'newline') startsLine = true;
      else if (startsLine && kind !== 'space') {
        startsLine = false;
        if (startsClause(text.slice(at, at + 6))) this.#mark(CLAUSE_END, at);
      }

      if (kind === 'lower' || kind === 'upper' || kind === 'digit' || kind === 'syllable') {
        if (!open || startsWord(previous, kind)) open = this.#open(at);
        this.#extend(open, plain, next);
      } else {
        if (kind !== 'space') this.#punctuate(kind, plain, at, open !== undefined);
        open = undefined;
      }
      previous = kind;
    }
    this.#mark(CLAUSE_END, text.length);
    return { letters: this.#letters, words: this.#words };
  }

  #punctuate(kind: CharacterKind, plain: string, at: number, followsWord: boolean): void {
    const after = foldCharacter(this.#text.codePointAt(at + 1) ?? 0x20).kind;
    const joins = after === 'lower' || after === 'upper' || after === 'digit';
    if (kind === 'comma') this.#mark(PAUSE, at);
    else if (plain === '@' && followsWord && joins) this.#mark('@', at);
    else if (plain === '+' && !followsWord && after === 'digit') this.#mark('@', at);
    else if (plain === '.' && joins) this.#mark('.', at);
    else if (kind === 'stop' && (plain === '。' || !joins)) {
      if (!ABBREVIATION.test(this.#text.slice(Math.max(0, at - 4), at))) this.#mark(CLAUSE_END, at);
    }
  }

  #mark(mark: string, at: number): void {
    if (this.#lastMark === mark) return;
    this.#extend(this.#open(at), mark, at);
    this.#lastMark = mark;
  }

  #open(at: number): Word {
    const word = { from: this.#letters.length, to: this.#letters.length, start: at, end: at };
    this.#words.push(word);
    this.#lastMark = '';
    return word;
  }

  #extend(word: Word, plain: string, end: number): void {
    for (let index = 0; index < plain.length; index++) this.#letters.push(plain.charCodeAt(index));
    word.to = this.#letters.length;
    word.end = end;
  }
}

function startsWord(previous: CharacterKind, kind: CharacterKind): boolean {
  return kind === 'syllable' || previous === 'syllable' || (kind === 'upper' && previous === 'lower');
}

/** A wrapped line goes on with its sentence; a list item, a heading or a capital starts a new one. */
function startsClause(lineStart: string): boolean {
  return LIST_ITEM.test(lineStart) || CAPITALISED.test(lineStart);
}
