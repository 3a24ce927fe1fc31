const MAX_SAMPLE_LENGTH = 10_000;
const MAX_PATTERN_LENGTH = 2000;

// Tried in this order for a class, so that samples look like ordinary input.
const PRINTABLE = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index));
const CHARACTERS = ['a', '1', 'A', ...PRINTABLE.slice(1), ' ', '\n', '\t', 'é', 'я', '中'];

const ATOM = /\[(?:\\.|[^\]\\])*\]|\\(?:[pPu]\{[^}]*\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)|./suy;
const GROUP = /\((?:\?(?::|<?[=!]|<\w+>))?/y;
const QUANTIFIER = /(?:[*+?]|\{(\d+)(,\d*)?\})\??/y;
const ANCHORS = new Set(['^', '$', '\\b', '\\B']);

/**
 * A short string that should match a simple regular expression: each choice takes its first alternative, and
 * look-arounds are passed over, so the caller must verify it. Open-ended repeats grow to reach `minLength`.
 */
export function samplePattern(pattern: string, minLength = 0): string | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) return undefined;
  const shortest = new Sampler(pattern, 0).choice();
  return shortest.length >= minLength ? shortest : new Sampler(pattern, minLength - shortest.length).choice();
}

class Sampler {
  readonly #pattern: string;
  #at = 0;
  #wanted: number;

  constructor(pattern: string, extraLength: number) {
    this.#pattern = pattern;
    this.#wanted = extraLength;
  }

  choice(): string {
    const first = this.#sequence();
    const wanted = this.#wanted;
    while (this.#take(/\|/y)) this.#sequence();
    this.#wanted = wanted;
    return first;
  }

  #sequence(): string {
    let sample = '';
    while (this.#at < this.#pattern.length && !'|)'.includes(this.#pattern.charAt(this.#at))) {
      sample += this.#repeated(this.#group() ?? this.#atom());
    }
    return sample.slice(0, MAX_SAMPLE_LENGTH);
  }

  #group(): string | undefined {
    const opening = this.#take(GROUP)?.[0];
    if (!opening) return undefined;
    const wanted = this.#wanted;
    const sample = this.choice();
    this.#take(/\)/y);
    if (!/[=!]$/.test(opening)) return sample;
    this.#wanted = wanted;
    return '';
  }

  #atom(): string {
    const atom = this.#take(ATOM)?.[0] ?? '';
    if (ANCHORS.has(atom)) return '';
    return /^[[\\.]/.test(atom) ? (characterFor(atom) ?? '') : atom;
  }

  #repeated(sample: string): string {
    const quantifier = this.#take(QUANTIFIER);
    if (!quantifier || sample === '') return sample;
    const [least, most] = boundsOf(quantifier);
    const extra = Math.max(0, Math.min(most - least, Math.ceil(this.#wanted / sample.length)));
    this.#wanted -= extra * sample.length;
    return sample.repeat(Math.min(least + extra, MAX_SAMPLE_LENGTH / sample.length));
  }

  #take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.#at;
    const match = token.exec(this.#pattern);
    if (match) this.#at = token.lastIndex;
    return match;
  }
}

function boundsOf([text, least, rest]: RegExpExecArray): [least: number, most: number] {
  const open = Number.POSITIVE_INFINITY;
  if (least === undefined) return [text.startsWith('+') ? 1 : 0, text.startsWith('?') ? 1 : open];
  return [Number(least), rest === ',' ? open : Number(rest?.slice(1) ?? least)];
}

/** An atom matches one character, so testing it can't backtrack. */
function characterFor(atom: string): string | undefined {
  try {
    const expression = new RegExp(`^${atom}$`, /\\[pPu]\{/.test(atom) ? 'u' : '');
    return [...CHARACTERS, ...atom].find((character) => expression.test(character));
  } catch {
    return undefined;
  }
}
