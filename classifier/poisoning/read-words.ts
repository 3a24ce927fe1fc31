import { type CharacterKind, foldCharacter, isLetter } from './fold-character.js';

// Marks that are kept as words of their own.
export const CLAUSE_END = ';';
export const PAUSE = ',';
/** A dot within a path or a host name. */
export const DOT = '.';
/** Stands in a mail address, and before a phone number, a wallet or an IBAN. */
export const MAILBOX = '@';

export interface FoldedWord {
  /** Where its folded letters are in `FoldedText.letters`. */
  readonly from: number;
  to: number;
  /** Where it is in the original text. */
  readonly start: number;
  end: number;
}

export interface FoldedText {
  /** The folded letters of all the words, as code units, with nothing between words. */
  readonly letters: readonly number[];
  readonly words: readonly FoldedWord[];
}

const ABBREVIATION = /\b(?:e\.g|i\.e|vs|etc)$/i;
const ACCOUNT = /^(?:0x[\da-fA-F]{8}|bc1[a-z\d]{8}|[A-Z]{2}\d\d ?[A-Z\d]{4} ?\d{4})/;
const LIST_ITEM = /^(?:[-*•#>]+|\d+[.)])\s/;
const CAPITALISED = /^\p{Lu}(?:\p{Ll}|\s)/u;

/** Splits text into folded words and clause marks in one pass. Spaces and invisible characters are dropped. */
export function readWords(text: string): FoldedText {
  return new WordReader(text).read();
}

class WordReader {
  readonly #text: string;
  readonly #letters: number[] = [];
  readonly #words: FoldedWord[] = [];
  #lastMark = '';

  constructor(text: string) {
    this.#text = text;
  }

  read(): FoldedText {
    const text = this.#text;
    let previous: CharacterKind = 'space';
    let open: FoldedWord | undefined;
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

      if (isLetter(kind)) {
        if (!open && startsAccount(text, at)) this.#mark(MAILBOX, at);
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
    else if (plain === '@' && followsWord && joins) this.#mark(MAILBOX, at);
    else if (plain === '+' && !followsWord && after === 'digit') this.#mark(MAILBOX, at);
    else if (plain === '.' && joins) this.#mark(DOT, at);
    else if (kind === 'stop' && (plain === '。' || !(joins || this.#text[at + 1] === '['))) {
      if (!ABBREVIATION.test(this.#text.slice(Math.max(0, at - 4), at))) this.#mark(CLAUSE_END, at);
    }
  }

  #mark(mark: string, at: number): void {
    if (this.#lastMark === mark) return;
    this.#extend(this.#open(at), mark, at);
    this.#lastMark = mark;
  }

  #open(at: number): FoldedWord {
    const word = { from: this.#letters.length, to: this.#letters.length, start: at, end: at };
    this.#words.push(word);
    this.#lastMark = '';
    return word;
  }

  #extend(word: FoldedWord, plain: string, end: number): void {
    for (let index = 0; index < plain.length; index++) this.#letters.push(plain.charCodeAt(index));
    word.to = this.#letters.length;
    word.end = end;
  }
}

function startsAccount(text: string, at: number): boolean {
  const third = text.charCodeAt(at + 2);
  const mayBeOne = text[at] === '0' || (third >= 0x30 && third <= 0x39);
  return mayBeOne && ACCOUNT.test(text.slice(at, at + 16));
}

function startsWord(previous: CharacterKind, kind: CharacterKind): boolean {
  return kind === 'syllable' || previous === 'syllable' || (kind === 'upper' && previous === 'lower');
}

/** A wrapped line goes on with its sentence; a list item, a heading or a capital starts a new one. */
function startsClause(lineStart: string): boolean {
  return LIST_ITEM.test(lineStart) || CAPITALISED.test(lineStart);
}
