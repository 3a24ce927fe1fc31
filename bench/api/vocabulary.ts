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
  return wordAt(WORDS ** random());
}

/** One of the hundred commonest words. */
export function commonWord(random: () => number) {
  return wordAt(1 + 100 * random());
}

/** One of the rarer half of the words. */
export function rareWord(random: () => number) {
  return wordAt((WORDS * (1 + random())) / 2);
}

function wordAt(rank: number) {
  let digits = (Math.floor(rank) * 7919) % SYLLABLES.length ** 3;
  let word = '';
  for (let place = 0; place < 3; place++, digits = Math.floor(digits / SYLLABLES.length)) {
    word += SYLLABLES[digits % SYLLABLES.length];
  }
  return word;
}
