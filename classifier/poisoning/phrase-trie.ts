import { foldPhrase } from './fold-character.js';
import { CLAUSE_END, DOT, type FoldedText, MAILBOX, PAUSE } from './read-words.js';
import { MAX_NODES, ROOT, Trie } from './trie.js';

/** Added to the position at a clause's end, so that no gap between terms can span two clauses. */
const CLAUSE_DISTANCE = 1000;

const MARK_TERMS = {
  [CLAUSE_END]: ['filler', 'end'],
  [PAUSE]: ['filler', 'end'],
  [DOT]: ['filler'],
  [MAILBOX]: ['filler', 'address', 'mailbox'],
};

// What ends at a node of the trie.
const WHOLE = 1;
const STEM = 2;
const TELLING = 4;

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
 * Reading costs at most the longest phrase at each word, so it is linear in the text.
 */
export class PhraseTrie {
  readonly #trie = new Trie();
  readonly #endings = new Uint8Array(MAX_NODES);
  readonly #terms = { [WHOLE]: new Map<number, string[]>(), [STEM]: new Map<number, string[]>() };
  readonly #telling: ReadonlySet<string>;

  /** @param telling The terms that `hasTellingTerm` looks for. */
  constructor(telling: ReadonlySet<string>) {
    this.#telling = telling;
    for (const [mark, terms] of Object.entries(MARK_TERMS)) {
      for (const term of terms) this.#add(term, [mark.charCodeAt(0)], WHOLE);
    }
  }

  add(term: string, phrase: string): void {
    this.#add(term, foldPhrase(phrase), phrase.endsWith('*') ? STEM : WHOLE);
  }

  /** A quick first look, which allocates nothing. */
  hasTellingTerm({ letters, words }: FoldedText): boolean {
    for (let first = 0; first < words.length; first++) {
      let node = ROOT;
      for (let last = first, word = words[last]; word; word = words[++last]) {
        for (let at = word.from; at < word.to; at++) {
          node = this.#trie.child(node, letters[at] ?? 0);
          if (node === ROOT) break;
          const ending = this.#endings[node] ?? 0;
          if (ending & TELLING && (ending & STEM || at + 1 === word.to)) return true;
        }
        if (node === ROOT) break;
      }
    }
    return false;
  }

  read({ letters, words }: FoldedText): ScannedText {
    const hits = new Map<string, Hit[]>();
    const positions = [0];
    let position = 0;
    let lastFiller = -1;
    for (const [index, word] of words.entries()) {
      this.#collect({ letters, words }, index, hits);
      for (const { last } of hits.get('filler')?.splice(0) ?? []) lastFiller = Math.max(lastFiller, last);
      if (letters[word.from] === CLAUSE_END.charCodeAt(0)) position += CLAUSE_DISTANCE;
      else if (index > lastFiller) position++;
      positions.push(position);
    }
    return { letters, words, hits, positions };
  }

  /** Adds the hits that start at one word. */
  #collect({ letters, words }: FoldedText, first: number, hits: Map<string, Hit[]>): void {
    let node = ROOT;
    for (let last = first, word = words[last]; word; word = words[++last]) {
      for (let at = word.from; at < word.to; at++) {
        node = this.#trie.child(node, letters[at] ?? 0);
        if (node === ROOT) return;
        if ((this.#endings[node] ?? 0) & STEM) record(hits, this.#terms[STEM].get(node), { first, last });
      }
      if ((this.#endings[node] ?? 0) & WHOLE) record(hits, this.#terms[WHOLE].get(node), { first, last });
    }
  }

  #add(term: string, letters: readonly number[], ending: typeof WHOLE | typeof STEM): void {
    const node = this.#trie.add(letters);
    this.#endings[node] = (this.#endings[node] ?? 0) | ending | (this.#telling.has(term) ? TELLING : 0);
    const terms = this.#terms[ending].get(node);
    if (!terms) this.#terms[ending].set(node, [term]);
    else if (!terms.includes(term)) terms.push(term);
  }
}

function record(hits: Map<string, Hit[]>, terms: readonly string[] | undefined, hit: Hit): void {
  for (const term of terms ?? []) {
    const earlier = hits.get(term);
    if (earlier) earlier.push(hit);
    else hits.set(term, [hit]);
  }
}
