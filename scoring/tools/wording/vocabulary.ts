// English words that say nothing of a tool. They only ever take credit away, so no other language is worse off.

const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Words that show a text to be English, because other languages do not share them. */
export const ENGLISH_WORDS = setOf(`
  the of to and with this that these those is are be been it its you your our we they their them from by at or
  when which what who how can could should would may must not any all each every some such than then there here
  into about if but have does get gets returns use used using given specific specified`);

export const COMMON_WORDS = setOf(`
  for has was were will also more most much many very just only other both own same well like over out one way
  tool tools function method command operation action endpoint api mcp server call calls called execute executes
  perform performs provide provides provided allow allows let lets make makes retrieve retrieves fetch fetches
  return data information info detail details value values parameter parameters param params argument arguments
  args input output result results response string str int integer bool boolean dict object optional required
  field description please format formats example examples default defaults limit limits unit units json ids
  instead before after first never unless side effect effects allowed usage note`);

/** Praise, vagueness and placeholders. */
export const FILLER_WORDS = setOf(`
  amazing awesome excellent fantastic great wonderful incredible superb perfect perfectly powerful versatile robust
  seamless seamlessly effortless effortlessly easy easily simply handy helpful useful convenient conveniently
  efficient efficiently effective effectively reliable reliably flexible innovative intuitive ultimate leading
  cutting art world-class best-in-class leverage leverages empower empowers streamline streamlines unlock synergy
  solution solutions experience productivity excellence designed crafted carefully ideal truly really highly
  extremely indeed basically generally various variety wide things thing stuff something anything everything
  whatever whenever needs needed purpose purposes functionality capabilities helper utility helps appropriate
  appropriately relevant necessary accordingly properly expected situations scenarios everyday important
  todo tbd fixme xxx placeholder lorem ipsum dolor amet consectetur adipiscing elit eiusmod tempor incididunt
  labore dolore aliqua veniam nostrud ullamco laboris aliquip commodo consequat duis aute irure voluptate
  excepteur cupidatat proident blah asdf
  optimal optimally ensuring practices exceptional outstanding superior
  unparalleled delightful elegant smooth smoothly valuable essential`);

/** The words that our cues look for. A sentence that is mostly these is a list of keywords. */
export const CUE_WORDS = setOf(`
  return returns output response result format formats json iso unit units seconds limit limits maximum minimum default
  example examples allowed values use when instead before after only must id ids side effect effects errors`);
