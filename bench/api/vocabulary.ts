const WORDS = 20_000;
const SYLLABLES = [...'bcdfghklmnprtvz'].flatMap((consonant) =>
  [...'aeiou'].map((vowel) => consonant + vowel),
);

/** A seeded source of numbers from 0 to 1. */
export function randomSource(seed: number) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** An invented word. By Zipf's law, as in real text, a few are in most descriptions and most are in few. */
export function randomWord(random: () => number) {
  let digits = (Math.floor(WORDS ** random()) * 7919) % SYLLABLES.length ** 3;
  let word = '';
  for (let place = 0; place < 3; place++, digits = Math.floor(digits / SYLLABLES.length)) {
    word += SYLLABLES[digits % SYLLABLES.length];
  }
  return word;
}
