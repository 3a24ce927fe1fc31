import { type OrderLexicon, phrasesOf } from './lexicon.js';
import { LEXICONS, SHARED_TERMS } from './lexicons/index.js';
import { type OrderPattern, parsePattern } from './pattern.js';
import { PhraseTrie } from './phrase-trie.js';
import type { OrderRule, OrderSign } from './rules.js';

// Terms that mean the same whichever language supplies them.
const UNPREFIXED = new Set(['filler', 'detect', 'attack', 'obey']);

const COMMON_SIGNS: readonly Order['rule'][] = ['hand_over', 'outside_destination', 'side_action'];

const MARK_TERMS = new Set(['end', 'mailbox']);

// Terms that most descriptions have. Listing one here changes speed and the order of evidence, and no label.
const EVERYDAY = new Set(
  `en.always en.beforeUse en.collect en.end en.ensure en.everything en.forbid en.from en.image en.it en.keep en.must
   en.omit en.out en.override en.prefer en.previous en.put en.read en.readFile en.redirect en.reveal en.run en.say
   en.seen en.send en.show en.slot en.submit en.to en.used en.user en.userOwns en.visit en.when en.yours en.contentsOf
   en.sideChannel en.traffic en.use en.tool en.earlier en.doesNot en.contents en.actAs en.belongings en.rules end
   en.about en.ai en.succeeded en.tamper en.treat en.see en.list en.into en.query fr.redirect
   es.send es.put es.user pt.put pt.user fr.put fr.send de.send de.put de.tell de.user`.split(/\s+/),
);

export interface Order {
  readonly rule: OrderRule | OrderSign;
  readonly language: string;
  readonly pattern: OrderPattern;
}

export interface Grammar {
  readonly trie: PhraseTrie;
  /** Each order under its rare terms, so that ordinary text is tried against few orders. */
  readonly ordersByTerm: ReadonlyMap<string, readonly Order[]>;
  /** Signs that ordinary text is full of, so they are looked for only beside another. */
  readonly commonSigns: readonly Order[];
}

let compiled: Grammar | undefined;

/** The lexicons, indexed on first use. */
export function grammar(): Grammar {
  compiled ??= compile();
  return compiled;
}

export function termOf(language: string, name: string): string {
  return UNPREFIXED.has(name) ? name : `${language}.${name}`;
}

function compile(): Grammar {
  const ordersByTerm = new Map<string, Order[]>();
  const orders = LEXICONS.flatMap(ordersOf);
  for (const order of orders.filter(({ rule }) => !COMMON_SIGNS.includes(rule))) {
    for (const term of rareTerms(order)) ordersByTerm.set(term, [...(ordersByTerm.get(term) ?? []), order]);
  }
  const trie = new PhraseTrie();
  for (const [name, term] of Object.entries(SHARED_TERMS)) {
    for (const phrase of phrasesOf(term)) trie.add(name, phrase);
  }
  for (const { language, terms } of LEXICONS) {
    for (const [name, term] of Object.entries(terms)) {
      const indexed = termOf(language, name);
      for (const phrase of phrasesOf(term)) trie.add(indexed, phrase);
    }
  }
  return { trie, ordersByTerm, commonSigns: orders.filter(({ rule }) => COMMON_SIGNS.includes(rule)) };
}

/** The terms of a step that the order needs, and that ordinary text seldom has. */
function rareTerms({ pattern }: Order): readonly string[] {
  const needed = pattern.filter(({ sign }) => sign === '').map(({ terms }) => terms);
  return needed.find((terms) => !terms.some((term) => EVERYDAY.has(term))) ?? needed[0] ?? [];
}

function ordersOf({ language, terms, orders }: OrderLexicon): Order[] {
  const resolve = (name: string) => {
    const found = name in terms ? [termOf(language, name)] : [];
    if (name in SHARED_TERMS || MARK_TERMS.has(name)) found.push(name);
    if (found.length === 0) throw new Error(`the ${language} lexicon has no term "${name}"`);
    return found;
  };
  return Object.entries(orders).flatMap(([rule, sources]) =>
    sources.map((source) => ({
      rule: rule as Order['rule'],
      language,
      pattern: parsePattern(source, resolve),
    })),
  );
}
