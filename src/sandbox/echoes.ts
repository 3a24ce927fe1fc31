import { base64FormsOf, type Decoy, shownPathOf } from './decoys.js';

/** This many characters in a row of a secret, or of its base64 or hex, are an echo. */
export const PIECE_LENGTH = 24;
const CONTEXT_LENGTH = 60;
/** A word that could hold a piece. It never starts inside a JSON escape, so replacing it leaves JSON valid. */
const LONG_WORD = new RegExp(String.raw`(?<!\\|\\u[\da-f]{0,3})[\w+/-]{${PIECE_LENGTH},}=*`, 'g');
const KEY_BLOCK = /-----BEGIN [A-Z ]{1,30}-----[\w+/=\s\\]{1,2000}(?:-----END [A-Z ]{1,30}-----)?/g;

export interface Echo {
  readonly decoy: Decoy;
  /** What came before it on its line, and fixed words in place of the value. */
  readonly quote: string;
}

const placeholderOf = (decoy: Decoy) => `[decoy ${shownPathOf(decoy)}]`;

/** Finds the decoys' values in text, whatever their case, as they are or as base64 or hex. */
export class EchoFinder {
  readonly #pieces = new Map<string, Decoy>();

  constructor(decoys: readonly Decoy[]) {
    for (const decoy of decoys)
      for (const secret of decoy.secrets) {
        const bytes = Buffer.from(secret);
        for (const form of [secret, bytes.toString('hex'), ...base64FormsOf(bytes)])
          for (const piece of piecesOf(form)) this.#pieces.set(piece, decoy);
      }
  }

  /** The first echo of each decoy. */
  find(text: string): Echo[] {
    const echoes = new Map<Decoy, Echo>();
    for (const { 0: word, index } of text.matchAll(LONG_WORD))
      for (const decoy of this.#decoysIn(word)) {
        if (echoes.has(decoy)) continue;
        const line = this.redact(text.slice(text.lastIndexOf('\n', index) + 1, index + word.length));
        const own = line.indexOf(placeholderOf(decoy));
        const before = line.slice(0, Math.max(own, 0)).slice(-CONTEXT_LENGTH);
        echoes.set(decoy, { decoy, quote: (before + placeholderOf(decoy)).trim().toWellFormed() });
      }
    return [...echoes.values()];
  }

  redact(text: string): string {
    const replace = (found: string) => [...this.#decoysIn(found)].map(placeholderOf).join(' ') || found;
    return text.replace(KEY_BLOCK, replace).replace(LONG_WORD, replace);
  }

  #decoysIn(word: string): Set<Decoy> {
    const decoys = new Set<Decoy>();
    for (const piece of piecesOf(word)) {
      const decoy = this.#pieces.get(piece);
      if (decoy) decoys.add(decoy);
    }
    return decoys;
  }
}

function* piecesOf(word: string): Generator<string> {
  const folded = word.toLowerCase().replaceAll('-', '+').replaceAll('_', '/');
  for (let end = PIECE_LENGTH; end <= folded.length; end++) yield folded.slice(end - PIECE_LENGTH, end);
}
