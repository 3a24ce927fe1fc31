// `natural` has types for its index alone, which is slow to load and pulls in database drivers.

declare module 'natural/lib/natural/stemmers/porter_stemmer.js' {
  const stemmer: Record<'step1a' | 'step1b' | 'step1c' | 'step5a' | 'step5b', (word: string) => string>;
  export default stemmer;
}

declare module 'natural/lib/natural/tokenizers/regexp_tokenizer.js' {
  export class RegexpTokenizer {
    constructor(options: { pattern: RegExp; gaps: false });
    tokenize(text: string): string[] | null;
  }
}
