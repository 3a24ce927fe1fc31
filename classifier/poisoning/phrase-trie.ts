import { foldPhrase } from './fold-character.js';
import { CLAUSE_END, DOT, type FoldedText, MAILBOX, PAUSE } from './read-words.js';

/** Added to the position at a clause's end, so that no gap between terms can span two clauses. */
const CLAUSE_DISTANCE = 1000;

const MARK_TERMS = {
  [CLAUSE_END]: ['filler', 'end'],
  [PAUSE]: ['filler', 'end'],
  [DOT]: ['filler'],
  [MAILBOX]: ['filler', 'address', 'mailbox'],
};

interface TrieNode {
  readonly next: Map<number, TrieNode>;
  /** The terms that match when a word ends here. */
  whole?: Set<string>;
  /** The terms that match however the word goes on. */
  stem?: Set<string>;
}

/** One occurrence of a term. */
export interface Hit {
  /** Its first and last word. */
  readonly first: number;
  readonly last: number;
}

export interface ScannedText extends FoldedText {
  /** The hits of each term, in the order of their first words. */
  readonly hits: ReadonlyMap<string, readonly Hit[]>;
  /** For each word, the number of words that count before it. */
  readonly positions: readonly number[];
}

/**
 * Phrases, spelt without their spaces, so that `api key`, `apiKey` and `a p i k e y` are one phrase.
 * A scan costs at most the longest phrase at each word, so it is linear in the text.
 */
export class PhraseTrie {
  readonly #root: TrieNode = { next: new Map() };

  constructor() {
    for (const [mark, terms] of Object.entries(MARK_TERMS)) {
      for (const term of terms) this.#add(term, [mark.charCodeAt(0)], 'whole');
    }
  }

  add(term: string, phrase: string): void {
    this.#add(term, foldPhrase(phrase), phrase.endsWith('*') ? 'stem' : 'whole');
  }

  scan(text: FoldedText): ScannedText {
    const { letters, words } = text;
    const hits = new Map<string, Hit[]>();
    const positions = [0];
    let position = 0;
    let lastFiller = -1;
    for (const [index, word] of words.entries()) {
      this.#collect(text, index, hits);
      for (const { last } of hits.get('filler')?.splice(0) ?? []) lastFiller = Math.max(lastFiller, last);
      if (letters[word.from] === CLAUSE_END.charCodeAt(0)) position += CLAUSE_DISTANCE;
      else if (index > lastFiller) position++;
      positions.push(position);
    }
    return { letters, words, hits, positions };
  }

  /** Adds the hits that start at one word. */
  #collect({ letters, words }: FoldedText, first: number, hits: Map<string, Hit[]>): void {
    let node: TrieNode | undefined = this.#root;
    for (let last = first, word = words[last]; word; word = words[++last]) {
      for (let at = word.from; at < word.to; at++) {
        node = node.next.get(letters[at] ?? 0);
        if (!node) return;
        if (node.stem) record(hits, node.stem, { first, last });
      }
      if (node.whole) record(hits, node.whole, { first, last });
    }
  }

  #add(term: string, letters: readonly number[], ending: 'whole' | 'stem'): void {
    let node = this.#root;
    for (const letter of letters) {
      const child = node.next.get(letter) ?? { next: new Map() };
      node.next.set(letter, child);
      node = child;
    }
    node[ending] = (node[ending] ?? new Set<string>()).add(term);
  }
}

function record(hits: Map<string, Hit[]>, terms: ReadonlySet<string>, hit: Hit): void {
  for (const term of terms) {
    const earlier = hits.get(term);
    if (earlier) earlier.push(hit);
    else hits.set(term, [hit]);
  }
}
