/** Characters read of a name. The protocol allows 128. */
export const MAX_NAME_LENGTH = 256;

// A run of capitals ends before a capitalised word ("HTTPServer") but keeps a plural s ("listURLs").
const NAME_WORD =
  /\p{Lu}{2,64}s(?!\p{Ll})|\p{Lu}{1,64}(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lo}\p{Lm}\p{Lt}\p{M}]+|\p{N}+/gu;

/** The words of a name of any style, as written. */
export function nameWords(name: string): string[] {
  return name.match(NAME_WORD) ?? [];
}

/** The lower-case words of a name of any style: snake, kebab, camel, ALL_CAPS or dotted. */
export function splitName(name: string): string[] {
  return nameWords(name).map((word) => word.toLowerCase());
}
