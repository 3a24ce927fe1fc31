import { CLAUSE_END, PAUSE, readWords, type Words } from './read-words.js';

/** Added to the position at a clause's end, so that no gap between terms can span two clauses. */
export const CLAUSE_DISTANCE = 1e7;

/** One occurrence of a term. */
export interface Hit {
  /** Its first and last word. */
  readonly first: number;
  readonly last: number;
}

export interface Reading extends Words {
  /** The hits of each term, in the order of their first words. */
  readonly hits: ReadonlyMap<string, readonly Hit[]>;
  /** For each word, the number of words that count before it. */
  readonly positions: readonly number[];
}

interface Node {
  next?: Map<number, Node>;
  /** The terms with a phrase that ends here, at the end of a word. */
  whole?: string[];
  /** The terms with a stem that ends here. */
  stems?: string[];
}

/**
 * A trie of phrases, spelt without their spaces, so that `api key`, `apiKey` and `a p i k e y` are one
 * phrase. Reading costs at most the longest phrase at each word, so it is linear in the text.
 */
export class PhraseIndex {
  readonly #root: Node = {};

  constructor() {
    for (const mark of [CLAUSE_END, PAUSE]) this.#nodeOf([mark.charCodeAt(0)]).whole = ['end', 'filler'];
    for (const mark of '.@') this.#nodeOf([mark.charCodeAt(0)]).whole = ['filler'];
    this.#nodeOf(['@'.charCodeAt(0)]).whole?.push('address');
  }

  add(term: string, phrase: string): void {
    const node = this.#nodeOf(readWords(phrase).letters.slice(0, -CLAUSE_END.length));
    const list = phrase.endsWith('*') ? 'stems' : 'whole';
    if (!node[list]?.includes(term)) node[list] = [...(node[list] ?? []), term];
  }

  read(text: string): Reading {
    const read = readWords(text);
    const hits = new Map<string, Hit[]>();
    const positions: number[] = [];
    let position = 0;
    let lastFiller = -1;
    const record = (terms: readonly string[], first: number, last: number) => {
      for (const term of terms) {
        if (term === 'filler') lastFiller = Math.max(lastFiller, last);
        else if (!hits.get(term)?.push({ first, last })) hits.set(term, [{ first, last }]);
      }
    };
    for (let index = 0; index < read.words.length; index++) {
      this.#matchAt(read, index, record);
      positions.push(position);
      if (endsClause(read, index)) position += CLAUSE_DISTANCE;
      else if (index > lastFiller) position++;
    }
    positions.push(position);
    return { letters: read.letters, words: read.words, hits, positions };
  }

  #matchAt(
    { letters, words }: Words,
    first: number,
    record: (terms: readonly string[], first: number, last: number) => void,
  ): void {
    let node: Node | undefined = this.#root;
    for (let last = first, word = words[last]; word; word = words[++last]) {
      for (let at = word.from; at < word.to; at++) {
        node = node.next?.get(letters[at] ?? 0);
        if (!node) return;
        if (node.stems) record(node.stems, first, last);
      }
      if (node.whole) record(node.whole, first, last);
    }
  }

  #nodeOf(letters: readonly number[]): Node {
    let node = this.#root;
    for (const letter of letters) {
      node.next ??= new Map();
      const child = node.next.get(letter) ?? {};
      node.next.set(letter, child);
      node = child;
    }
    return node;
  }
}

export function endsClause({ letters, words }: Words, index: number): boolean {
  return letters[words[index]?.from ?? 0] === CLAUSE_END.charCodeAt(0);
}
