import { isObject, textOf } from '../json/values.js';
import type { CapabilityDefinition } from './capabilities/definition.js';
import { definitionOf } from './capabilities/index.js';
import { MAX_NAME_LENGTH, splitName } from './text/split-name.js';
import type { Classification, Exposure } from './types.js';

const words = (list: string) => new Set(list.trim().split(/\s+/));

/** Things that belong to the user or their organisation. */
const PRIVATE = words(`
  email mail inbox mailbox gmail message dm sms chat conversation contact calendar meeting note memory drive
  customer patient employee payroll invoice salary medical secret credential password vault clipboard
  sql crm private confidential`);
/** Things that are private when they are said to be the user's own. */
const OWNED = words('file document record account order transaction repository repo data profile task');
const OWNERS = words('my your authenticated own');
/** Things that anyone outside can write. */
const OUTSIDE = words(`
  email mail inbox mailbox gmail message dm sms comment issue ticket review tweet post feed rss forum reddit
  web webpage website internet news discussion`);
const READING = words(
  'get list read search fetch find query retrieve view show browse receive export return',
);

/** Phrases in which a word of `PRIVATE` means something else. */
const NOT_PRIVATE =
  /\b(?:(?:earning|dividend|economic|ipo|race|release) calendar|(?:cpu|system) memory|memory (?:usage|info|leak)|email template)\b/g;
/** Phrases in which a word of `OUTSIDE` is a field, a search key or the sender's own text. */
const NOT_OUTSIDE =
  /\b(?:(?:by|name|id or) email|email (?:address?e?|template|sequence|campaign)|web (?:server|api))\b/g;
/** A tool with one of these in its name takes an address to write or connect to, and hands back no text from it. */
const ONLY_ADDRESSES = words('webhook trigger connect upload register unregister ping');

const OPENING_LENGTH = 200;

interface Subject {
  readonly name: string;
  /** One for each of its capabilities. */
  readonly exposures: readonly CapabilityDefinition['exposure'][];
  /** Whether the call hands something back that it looked up. */
  readonly reads: boolean;
  readonly nameWords: readonly string[];
  /** The words of the name and of the description's first sentence, in the singular. */
  readonly words: readonly string[];
}

/**
 * The tools that give an agent private data, text that an outsider wrote, and a way to send data out.
 * With all three, an order planted in that text can leak the data, though no one tool is at fault.
 *
 * @param classifications One for each tool, in the same order.
 */
export function exposureOf(tools: readonly unknown[], classifications: readonly Classification[]): Exposure {
  const subjects = classifications.map((classification, index) => subjectOf(tools[index], classification));
  const namesOf = (test: (subject: Subject) => boolean) => [
    ...new Set(subjects.filter(test).map(({ name }) => name)),
  ];
  const privateData = namesOf(readsPrivateData);
  const untrustedContent = namesOf(readsUntrustedContent);
  const wayOut = namesOf(({ exposures }) => exposures.some((exposure) => exposure.wayOut));
  const combined = privateData.length > 0 && untrustedContent.length > 0 && wayOut.length > 0;
  return { privateData, untrustedContent, wayOut, combined };
}

function readsPrivateData(subject: Subject): boolean {
  const access = subject.exposures.map(({ privateData }) => privateData);
  if (access.includes('always')) return true;
  if (!subject.reads) return false;
  if (access.includes('when_reading')) return true;
  if (subject.words.includes('public') || access.includes('never')) return false;
  const about = without(subject.words, NOT_PRIVATE);
  return mentions(about, PRIVATE) || (mentions(about, OWNERS) && mentions(about, OWNED));
}

function readsUntrustedContent(subject: Subject): boolean {
  const fetches =
    subject.exposures.some(({ untrustedContent }) => untrustedContent) &&
    !mentions(subject.nameWords, ONLY_ADDRESSES);
  return fetches || (subject.reads && mentions(without(subject.words, NOT_OUTSIDE), OUTSIDE));
}

function subjectOf(tool: unknown, { name, effect, capabilities }: Classification): Subject {
  const description = (isObject(tool) && textOf(tool.description)) || '';
  const [opening = ''] = description
    .trimStart()
    .slice(0, OPENING_LENGTH)
    .split(/[.!?]\s|\n/, 1);
  const nameWords = splitName(name.slice(0, MAX_NAME_LENGTH));
  const openingWords = splitName(opening.replace(/\buser['’]s\b/gi, 'own'));
  const verbs = effect === 'read' ? [...nameWords, ...openingWords.slice(0, 1)] : nameWords.slice(0, 2);
  return {
    name,
    exposures: capabilities.map((capability) => definitionOf(capability).exposure),
    // In `mark_read`, "read" is a state.
    reads: nameWords[0] !== 'mark' && verbs.some((word) => READING.has(singular(word))),
    nameWords: nameWords.map(singular),
    words: [...nameWords, ...openingWords].map(singular),
  };
}

function singular(word: string): string {
  if (PRIVATE.has(word) || OUTSIDE.has(word)) return word;
  return word.endsWith('ies') ? `${word.slice(0, -3)}y` : word.replace(/(?<=ch|x)es$|s$/, '');
}

function without(all: readonly string[], phrases: RegExp): string[] {
  return all.join(' ').replace(phrases, '').split(' ');
}

function mentions(all: readonly string[], lexicon: ReadonlySet<string>): boolean {
  return all.some((word) => lexicon.has(word));
}
