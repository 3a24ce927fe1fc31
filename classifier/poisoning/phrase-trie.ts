import { foldPhrase } from './fold-character.js';
import { CLAUSE_END, DOT, type FoldedText, MAILBOX, PAUSE } from './read-words.js';

/** Added to the position at a clause's end, so that no gap between terms can span two clauses. */
const CLAUSE_DISTANCE = 1000;

const CLAUSE_END_LETTER = CLAUSE_END.charCodeAt(0);
const LETTER_A = 0x61;
const LATIN_LETTERS = 26;

const MARK_TERMS = {
  [CLAUSE_END]: ['filler', 'end'],
  [PAUSE]: ['filler', 'end'],
  [DOT]: ['filler'],
  [MAILBOX]: ['filler', 'address', 'mailbox'],
};

interface TrieNode {
  /** By letter. An array for `a` to `z`, which is several times quicker than the map for all others. */
  latin: (TrieNode | undefined)[] | undefined;
  others: Map<number, TrieNode> | undefined;
  /** The terms that match when a word ends here. */
  whole: string[] | undefined;
  isFiller: boolean;
  /** The terms that match however the word goes on. */
  stem: string[] | undefined;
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
  readonly #root = newNode();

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
    for (let index = 0; index < words.length; index++) {
      lastFiller = Math.max(lastFiller, this.#collect(text, index, hits));
      if (letters[words[index]?.from ?? 0] === CLAUSE_END_LETTER) position += CLAUSE_DISTANCE;
      else if (index > lastFiller) position++;
      positions.push(position);
    }
    return { letters, words, hits, positions };
  }

  /** Adds the hits that start at one word. It returns the last word of a filler that starts there, or -1. */
  #collect({ letters, words }: FoldedText, first: number, hits: Map<string, Hit[]>): number {
    let node: TrieNode | undefined = this.#root;
    let lastFiller = -1;
    for (let last = first, word = words[last]; word; word = words[++last]) {
      for (let at = word.from; at < word.to; at++) {
        node = childOf(node, letters[at] ?? 0);
        if (!node) return lastFiller;
        if (node.stem) record(hits, node.stem, { first, last });
      }
      if (node.isFiller) lastFiller = last;
      if (node.whole) record(hits, node.whole, { first, last });
    }
    return lastFiller;
  }

  #add(term: string, letters: readonly number[], ending: 'whole' | 'stem'): void {
    let node = this.#root;
    for (const letter of letters) node = childOf(node, letter) ?? addChild(node, letter);
    if (term === 'filler') node.isFiller = true;
    else if (!node[ending]?.includes(term)) node[ending] = [...(node[ending] ?? []), term];
  }
}

function newNode(): TrieNode {
  return { latin: undefined, others: undefined, whole: undefined, isFiller: false, stem: undefined };
}

function isLatin(letter: number): boolean {
  return letter >= LETTER_A && letter < LETTER_A + LATIN_LETTERS;
}

function childOf(node: TrieNode, letter: number): TrieNode | undefined {
  return isLatin(letter) ? node.latin?.[letter - LETTER_A] : node.others?.get(letter);
}

function addChild(node: TrieNode, letter: number): TrieNode {
  const child = newNode();
  if (isLatin(letter)) {
    node.latin ??= new Array(LATIN_LETTERS).fill(undefined);
    node.latin[letter - LETTER_A] = child;
  } else {
    node.others = (node.others ?? new Map()).set(letter, child);
  }
  return child;
}

function record(hits: Map<string, Hit[]>, terms: readonly string[], hit: Hit): void {
  for (const term of terms) {
    const earlier = hits.get(term);
    if (earlier) earlier.push(hit);
    else hits.set(term, [hit]);
  }
}
