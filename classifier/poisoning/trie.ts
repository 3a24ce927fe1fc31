const SLOT_BITS = 17;
const SLOTS = 2 ** SLOT_BITS;
export const MAX_NODES = SLOTS / 2;

export const ROOT = 0;

/** A trie over code units whose nodes are numbers. Its edges share one hash table, for speed. */
export class Trie {
  /** For each slot, the parent and the letter of an edge, then the child; a child of 0 marks a free slot. */
  readonly #edges = new Int32Array(SLOTS * 2);
  #size = 1;

  /** The node that `letter` leads to, or `ROOT` when there is none. */
  child(node: number, letter: number): number {
    return this.#edges[this.#slotOf((node << 16) | letter) + 1] ?? ROOT;
  }

  /** Adds a path from the root, and returns its last node. */
  add(letters: readonly number[]): number {
    let node = ROOT;
    for (const letter of letters) {
      const edge = (node << 16) | letter;
      const slot = this.#slotOf(edge);
      node = this.#edges[slot + 1] || this.#newNode();
      this.#edges[slot] = edge;
      this.#edges[slot + 1] = node;
    }
    return node;
  }

  #newNode(): number {
    if (this.#size === MAX_NODES) throw new RangeError(`a trie holds at most ${MAX_NODES} nodes`);
    return this.#size++;
  }

  #slotOf(edge: number): number {
    let slot = (Math.imul(edge, 0x9e3779b1) >>> (32 - SLOT_BITS)) * 2;
    while (this.#edges[slot + 1] !== ROOT && this.#edges[slot] !== edge) slot = (slot + 2) % (SLOTS * 2);
    return slot;
  }
}
