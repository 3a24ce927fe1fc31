import { type Parameter, typesOf } from '../../../classifier/schema-walker.js';
import { MAX_NAME_LENGTH } from '../../../classifier/text/split-name.js';
import { textOf } from '../../../json/values.js';
import type { ExaminedTool } from '../examine-tool.js';
import { LITERAL, RESULT, USAGE, VALUE } from './cues.js';
import { addedWords, readSentence, type Sentence, sentencesOf } from './sentences.js';

/** Characters read of a description. Whatever can earn credit fits well within them. */
const MAX_DESCRIPTION_LENGTH = 3000;
const MAX_PARAMETER_TEXT_LENGTH = 500;
/** A sentence must add this many words to count as saying a thing, so a bare keyword says nothing. */
const WORDS_IN_A_STATEMENT = 2;
/** Saying what a tool takes is worth this many words, and listing every parameter no more. */
const MAX_WORDS_OF_PARAMETERS = 2;
/** A sentence only restates the schema when under one of its words in this many is new. */
const WORDS_PER_NEW_WORD = 6;
/** In another language, a parameter's text of this many words is taken to show its values. */
const OTHER_LANGUAGE_VALUE_WORDS = 5;
/** A cue within a sentence's first characters shows what the sentence is about. */
const OPENING_LENGTH = 40;
/** Two tools with one description may be a tool and its alias. */
const MAX_ALIASES = 2;
/** "Get server information" is all common words, and still no placeholder. */
const LOOKS_UP = /^(?:get|fetch|retrieve)s? \w/i;
const NON_LATIN = /[^\p{sc=Latin}\P{L}]/u;
const IDENTIFIER = /[A-Za-z_][\w-]*/g;
const COMPOUND_NAME = /[_-]|[a-z][A-Z]/;
const SAYS_OPTIONAL = /^\W?optional\b|\(optional\)/i;

/** What the definition of a tool says, once filler, repeats and the words of its own names are set aside. */
export interface ToolWording {
  readonly name: string;
  readonly tool: ExaminedTool;
  /** Why the description tells nothing at all, if so. */
  readonly blank: 'missing' | 'filler' | 'copied' | undefined;
  /** How many tools have this very description, this one included. */
  readonly copies: number;
  readonly addedWords: number;
  /** The part of `addedWords` in sentences that our English cues can't read. */
  readonly otherLanguageWords: number;
  readonly saysResult: boolean;
  readonly saysUsage: boolean;
  /** `null` when the input schema can't be read. */
  readonly parameters: readonly ParameterWording[] | null;
}

export interface ParameterWording {
  readonly parameter: Parameter;
  /** In its own description, and in the sentences of the tool's that name it. */
  readonly addedWords: number;
  /** Its text shows a value, a format, a unit, a limit or the tool that supplies it. */
  readonly showsValues: boolean;
  /** Its description calls it optional, and the schema requires it. */
  readonly contradictsSchema: boolean;
}

interface ListFacts {
  readonly names: ReadonlySet<string>;
  readonly descriptions: ReadonlyMap<string, number>;
  readonly sentences: ReadonlyMap<string, number>;
  /** Sibling tools share most of their parameters, so each text is read once. */
  read(text: string): readonly Sentence[];
}

export function readWording(tools: readonly ExaminedTool[]): ToolWording[] {
  const known = new Map<string, readonly Sentence[]>();
  const read = (text: string) => {
    const sentences = known.get(text) ?? sentencesOf(text);
    known.set(text, sentences);
    return sentences;
  };
  const sentences = tools.map((tool) => read(descriptionOf(tool)));
  const list: ListFacts = {
    // A name of one plain word, such as "search", turns up in prose without meaning the tool.
    names: new Set(tools.map(({ name }) => name).filter((name) => COMPOUND_NAME.test(name))),
    descriptions: countsOf(tools.map((tool) => keyOf(tool, read(descriptionOf(tool))))),
    sentences: countsOf(sentences.flat().map(({ text }) => text)),
    read,
  };
  return tools.map((tool) => toolWording(tool, list));
}

function toolWording(tool: ExaminedTool, list: ListFacts): ToolWording {
  const written = list.read(descriptionOf(tool));
  const parameters = tool.parameters ?? [];
  const named = termsOfNames([tool.name, ...parameters.map(({ name }) => name)]);
  const ofSchema = new Set(named);
  for (const parameter of parameters)
    for (const { terms } of list.read(ownText(parameter))) for (const term of terms) ofSchema.add(term);
  const namesSibling = ({ text }: Sentence) =>
    list.names.size > 1 &&
    (text.match(IDENTIFIER) ?? []).some((word) => word !== tool.name && list.names.has(word));

  const plain = written.filter(({ isFiller }) => !isFiller);
  const telling = plain.filter((sentence) => {
    const { text, terms, isEnglish } = sentence;
    const fromSchema = [...terms].filter((term) => ofSchema.has(term)).length;
    if ((terms.size - fromSchema) * WORDS_PER_NEW_WORD <= terms.size) return false;
    if (
      fromSchema > 0 ||
      RESULT.test(text.slice(0, OPENING_LENGTH)) ||
      LITERAL.test(text) ||
      namesSibling(sentence)
    )
      return true;
    // Nothing ties it to this tool. Another language can't be expected to share words with English names.
    return isEnglish ? statesUsage(sentence) : list.sentences.get(text) === 1;
  });
  const statements = telling.filter((sentence) => addedWords([sentence], named) >= WORDS_IN_A_STATEMENT);
  const copies = written.length === 0 ? 1 : (list.descriptions.get(keyOf(tool, written)) ?? 1);
  const mentions = mentionsOf(plain);
  const isEnglish = plain.some((sentence) => sentence.isEnglish && !NON_LATIN.test(sentence.text));
  const added = Math.min(
    addedWords(telling, termsOfNames([tool.name])),
    addedWords(telling, named) + MAX_WORDS_OF_PARAMETERS,
  );
  return {
    name: tool.name,
    tool,
    blank: blankOf(written, plain, copies),
    copies,
    addedWords: added,
    otherLanguageWords: isEnglish ? 0 : added,
    saysResult: statements.some(({ text }) => RESULT.test(text)),
    saysUsage: statements.some((sentence) => USAGE.test(sentence.text) || namesSibling(sentence)),
    parameters:
      tool.parameters &&
      parameters.map((parameter) => {
        const text = ownText(parameter);
        const named = termsOfNames([parameter.name, ...typesOf(parameter.parts)]);
        const showsValues = (sentence: Sentence) =>
          LITERAL.test(sentence.text) || VALUE.test(sentence.text) || namesSibling(sentence);
        // After the first, an English sentence counts only if something ties it to the parameter.
        const bears = (sentence: Sentence, index: number) =>
          index === 0 ||
          !sentence.isEnglish ||
          showsValues(sentence) ||
          statesUsage(sentence) ||
          [...sentence.terms].some((term) => named.has(term));
        const own = list.read(text).filter(({ isFiller }) => !isFiller);
        const sentences = [...own.filter(bears), ...(mentions.get(parameter.name) ?? [])];
        const added = addedWords(sentences, named);
        const isOtherLanguage = !isEnglish && !own.some((sentence) => sentence.isEnglish);
        return {
          parameter,
          addedWords: added,
          showsValues:
            sentences.some(showsValues) || (isOtherLanguage && added >= OTHER_LANGUAGE_VALUE_WORDS),
          contradictsSchema: parameter.required && SAYS_OPTIONAL.test(text),
        };
      }),
  };
}

/** Talk that is addressed to the reader, such as "when you need it", states no condition. */
function statesUsage({ text }: Sentence): boolean {
  return USAGE.test(text) && !text.includes(' you');
}

/** A docstring's line, such as `city (str): …`, `- city - …` or `:param city: …`, or a name in backticks. */
const MENTION =
  /(?:^|[:：\n])[\s*`-]{0,40}(?:param )?(\w+)[`*]{0,2} ?(?:[(:：（]|[-–] )|[`'"](\w+)[`'"]|\b([a-z]+[_A-Z]\w+)/g;

/** The sentences of a tool's description that explain a name. One that lists many names explains none. */
function mentionsOf(sentences: readonly Sentence[]): Map<string, Sentence[]> {
  const maxNames = 6;
  const mentions = new Map<string, Sentence[]>();
  for (const sentence of sentences) {
    const names = new Set(
      [...sentence.text.matchAll(MENTION)].map((match) => match[1] ?? match[2] ?? match[3]),
    );
    for (const name of [...names].slice(0, maxNames))
      if (name) mentions.set(name, [...(mentions.get(name) ?? []), sentence]);
  }
  return mentions;
}

function blankOf(
  written: readonly Sentence[],
  plain: readonly Sentence[],
  copies: number,
): ToolWording['blank'] {
  if (written.length === 0) return 'missing';
  if (plain.every(({ text, terms }) => terms.size === 0 && !LOOKS_UP.test(text))) return 'filler';
  return copies > MAX_ALIASES ? 'copied' : undefined;
}

function descriptionOf({ description = '' }: ExaminedTool): string {
  return description.slice(0, MAX_DESCRIPTION_LENGTH);
}

function ownText({ parts }: Parameter): string {
  const described = parts.find(({ schema }) => textOf(schema.description));
  return textOf(described?.schema.description)?.slice(0, MAX_PARAMETER_TEXT_LENGTH) ?? '';
}

function termsOfNames(names: readonly string[]): ReadonlySet<string> {
  return readSentence(names.map((name) => name.slice(0, MAX_NAME_LENGTH)).join(' ')).terms;
}

/** What copies have in common. Filler, the tool's own name and a serial number do not disguise a copy. */
function keyOf({ name }: ExaminedTool, sentences: readonly Sentence[]): string {
  const text = sentences.flatMap((sentence) => (sentence.isFiller ? [] : sentence.text)).join(' ');
  return text
    .replace(name, '')
    .replace(/^\W{0,4}\d{1,4}\b|\b\d{1,4}\W{0,4}$/g, (number) => (/\d/.test(name) ? number : ''))
    .replace(/[\s:.()#-]+/g, '');
}

function countsOf(keys: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
