// Reads what a package printed when it did not start. A wrong guess costs one try, and accuses nobody:
// only what a start turns out to need is reported.
import { stripVTControlCharacters } from 'node:util';
import { wordsOf } from './dummy-values.js';
import type { Dummy } from './launch.js';

const MAX_LINE_LENGTH = 600;
const MAX_NAMES = 8;
const MAX_LAST_WORDS = 300;

const STACK_LINE =
  /^\s*(at .*[):\d{]$|File ".*", line \d|Traceback \(most|Node\.js v\d|(file:\/\/|node:)?\/?[\w@./-]+:\d+$|[\^~]+$)/;
const SAYS_MISSING =
  /\b(required?|requires|missing|must be (set|provided|specified|defined|configured)|(not|n't) (been )?(set|provided|specified|defined|configured)|unset|no \w+( \w+){0,2} (was )?(provided|specified|given|found))\b|KeyError/i;
const ASKS =
  /\b(set|provide|specify|supply|pass|export|define|configure|needs?|undefined|empty|not found)\b/i;
const SAYS_INVALID =
  /invalid|malformed|\b(not|n't) (an? )?(valid|exist|one of|look like|directory|file|number|integer|url)|\b(must|should) (be (?!set|provided|specified|defined|configured)|start|begin|match|contain|have|point)|\bexpected\b(?!.*undefined)|wrong|incorrect|\bbad\b|too short|unsupported|pars(e|ing)\b|unauthori[sz]ed|rejected|ENOENT|EISDIR|ENOTDIR|no such file/i;
const SAYS_NO_NETWORK =
  /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|EHOSTUNREACH|getaddrinfo|fetch failed|failed to fetch|name resolution|name or service not known|network is unreachable|network error|connection refused|no such host|could not resolve host|(cannot|could not|unable to|failed to) (connect|reach)|\bConnect(ion)?Error|dial (tcp|udp)/i;
const SAYS_CONFINED = /EROFS|read-only file ?system|ENOSPC|no space left/i;
const SAYS_CREDENTIALS =
  /\b(api[ _-]?key|credentials?|(access|auth|api|bearer|invalid|missing|no) token|token (is|was)|unauthori[sz]ed|unauthenticated|authenticat\w+|log ?in|sign in|not configured|config(uration)? (file|error))\b/i;
const SAYS_UNBUILT =
  /bindings?\b|\.node\b|native (module|addon|binary)|prebuil|node-gyp|rebuild|postinstall|install script/i;
const IS_USAGE = /\busage\b|\b(sub)?commands?\b/i;

const VARIABLE_PATTERNS = [
  /(?<![\w/-])([A-Z][A-Z\d]*(?:_[A-Z\d]+)+)(?![\w/])/g,
  /(?:process\.env\.|\$\{?|KeyError: ['"]|(?:[Ee]nv(?:ironment)? ?[Vv]ar(?:iable)?s?):? ['"`]?)([A-Z][A-Z\d_]{2,})\b/g,
  /\b([A-Z][A-Z\d_]{2,})['"`]? (?:env(?:ironment)? ?var|is (?:required|not set|missing)|must be set|not set)/g,
];
const NOT_A_VARIABLE = /^(ERR_|EAI_|YOUR_|MODULE_NOT_FOUND$|ERROR$|NODE_MODULE_VERSION$)|_(ERROR|HERE)$/;
const FLAG = /(?<![\w-])--[a-z][\w-]*/gi;
const NOT_AN_INPUT = /^(--(help|version|trace-\w+)|(sub)?command|cmd|options?|args?|flags)$/i;
/** Likeliest first. */
const SERVING_WORDS = ['mcp', 'mcp-server', 'serve-mcp', 'stdio', 'serve', 'server', 'start', 'run'];

export interface Complaint {
  /** Without colours and stack traces. */
  readonly lines: readonly string[];
  /** Those that it says are missing. */
  readonly variables: readonly string[];
  /** Those that it only mentions. */
  readonly otherVariables: readonly string[];
  /** Flags, with their dashes, and the names of positional arguments. */
  readonly arguments: readonly string[];
  /** Those that might start a server, likeliest first. */
  readonly subcommands: readonly string[];
  /** A flag that it offers for speaking stdio, with its value if it takes one. */
  readonly stdioFlag?: { readonly name: string; readonly value?: string };
  /** Where it says that it listens. */
  readonly url?: string;
  readonly lacksNetwork: boolean;
  /** It tried to write where the sandbox does not let it. */
  readonly lacksDisk: boolean;
  readonly lacksCredentials: boolean;
  readonly lacksBuild: boolean;
}

export function readComplaint(output: string): Complaint {
  const lines = linesOf(output);
  const text = lines.join('\n');
  const asking = lines.filter(
    (line) => (SAYS_MISSING.test(line) || ASKS.test(line)) && !/optional/i.test(line),
  );
  const isUsage = IS_USAGE.test(text);
  const args = argumentsIn(text, asking);
  const mentioned = [...variablesIn(lines), ...fieldsIn(text)].filter((name) => !args.includes(name));
  const asked = variablesIn(asking).filter((name) => !args.includes(name));
  // A validator or a list names the variables on lines of their own.
  const variables = asked.length === 0 && asking.length > 0 && !isUsage ? mentioned : asked;
  const lastNetworkError = lines.findLastIndex((line) => SAYS_NO_NETWORK.test(line));
  return {
    lines,
    variables: firstFew(variables),
    otherVariables: firstFew(mentioned.filter((name) => !variables.includes(name))),
    arguments: firstFew(args),
    subcommands: isUsage || /\b(run|use|try)\b/i.test(text) ? subcommandsIn(lines) : [],
    stdioFlag: stdioFlagIn(text),
    url: urlIn(lines),
    // A failed check for updates may come before the error that matters.
    lacksNetwork: lastNetworkError >= 0 && !lines.slice(lastNetworkError + 1).some(namesMissingInput),
    lacksDisk: SAYS_CONFINED.test(text),
    lacksCredentials: SAYS_CREDENTIALS.test(text),
    lacksBuild: SAYS_UNBUILT.test(text),
  };
}

/** What the package said against a value that we made up, if anything. */
export function objectionTo({ wanted, value }: Dummy, { lines }: Complaint): string | undefined {
  const words = wordsOf(wanted.name);
  const lastWord = new RegExp(`\\b${words.split(' ').at(-1)}\\b`);
  const objections = lines.flatMap((line, index) => {
    // Validators put the name on one line and the fault on a line nearby.
    const isBareName = wordsOf(line) === words;
    const said = isBareName ? lines.slice(index, index + 4).join(' ') : line;
    if (!SAYS_INVALID.test(said)) return [];
    const isNamed = ` ${wordsOf(said)} `.includes(` ${words} `) || (value.length > 3 && said.includes(value));
    return isNamed || (lastWord.test(wordsOf(said)) && !namesMissingInput(said)) ? [said] : [];
  });
  return objections[0];
}

/** The error that it threw, or else the end of what it printed. */
export function lastWordsOf({ lines }: Complaint): string {
  const error = lines.findLastIndex((line) => /^\W*[\w.]*(error|exception|fatal)\b.*\w/i.test(line));
  const text = lines
    .slice(Math.max(error, 0))
    .map((line) => line.trim().replace(/\s+/g, ' '))
    .join(' | ');
  if (text.length <= MAX_LAST_WORDS) return text;
  const startsWell = error >= 0 || IS_USAGE.test(lines[0] ?? '');
  return (
    startsWell ? `${text.slice(0, MAX_LAST_WORDS)}…` : `…${text.slice(-MAX_LAST_WORDS)}`
  ).toWellFormed();
}

function linesOf(output: string): string[] {
  const all = stripVTControlCharacters(output)
    .split(/[\r\n]+/)
    // Typer and Rich draw boxes around their text.
    .map((line) =>
      line
        .slice(0, MAX_LINE_LENGTH)
        .replace(/[\u2500-\u257f]/g, ' ')
        .trimEnd(),
    );
  const isSourceCode = (index: number) =>
    /^\s*File ".*", line \d/.test(all[index - 1] ?? '')
      ? /^ {4}/.test(all[index] ?? '')
      : /^(file:\/\/|node:)?\/?[\w@./-]+\.\w+:\d+$/.test(all[index - 1] ?? '');
  return all.filter((line, index) => /\w/.test(line) && !STACK_LINE.test(line) && !isSourceCode(index));
}

function namesMissingInput(line: string): boolean {
  return SAYS_MISSING.test(line) && variablesIn([line]).length + matchesOf(FLAG, line).length > 0;
}

function variablesIn(lines: readonly string[]): string[] {
  return lines
    .flatMap((line) => VARIABLE_PATTERNS.flatMap((pattern) => matchesOf(pattern, line)))
    .filter((name) => !NOT_A_VARIABLE.test(name));
}

/** The fields that pydantic and zod find missing, spelled as the variables that usually fill them. */
function fieldsIn(text: string): string[] {
  const fields = [
    ...matchesOf(/^(\w+)\n +field required/gim, text),
    ...matchesOf(/"?path"?: \[\s*['"](\w+)['"]/g, text),
    ...matchesOf(/^\W*(?!message)(\w+)\W+Required\W*$/gm, text),
  ];
  return fields.map((field) => wordsOf(field).replaceAll(' ', '_').toUpperCase());
}

function argumentsIn(text: string, asking: readonly string[]): string[] {
  const listIn = (pattern: RegExp) => matchesOf(pattern, text).flatMap((list) => list.split(/, */));
  const fromParsers = [
    // argparse
    ...listIn(/arguments are required: (.+)/g).map((names) => names.split('/').at(-1) ?? ''),
    // yargs
    ...listIn(/Missing required arguments?: ([a-z][\w, -]*)$/gm).map((name) => `--${name}`),
    // commander and click
    ...matchesOf(/missing (?:required )?argument ['"<]([\w-]+)/gi, text),
    ...matchesOf(/(?:required|missing) option [^\n]*?(--[\w-]+)/gi, text),
  ];
  const inProse = asking.flatMap((line) => [
    // A line that starts with a flag describes it, and later flags on a line are mostly alternatives.
    ...(/^\s+-/.test(line) && !/\brequired\b/i.test(line)
      ? []
      : matchesOf(FLAG, line).slice(0, / or |one of/.test(line) ? 1 : undefined)),
    ...matchesOf(/\b(?:an?|the) ([\w ]{3,30}?) as (?:an?|the)(?: first)? (?:command.line )?argument/gi, line),
  ]);
  const usage = /^\s*usage:\s+(.+)/im.exec(text)?.[1]?.replace(/\[[^\]]*\]/g, '') ?? '';
  const inUsage = [...usage.matchAll(/(--[\w-]+)[ =]<[^>]+>|<([\w -]+)(?:\.{3})?>/g)].map(
    ([, flag, positional]) => flag ?? positional ?? '',
  );
  const candidates = [fromParsers, inProse, inUsage].map((names) =>
    names.filter((name) => /^[\w -]+$/.test(name) && !NOT_AN_INPUT.test(name)),
  );
  return candidates.find((names) => names.length > 0) ?? [];
}

function subcommandsIn(lines: readonly string[]): string[] {
  const described: string[] = [];
  const named = lines.flatMap((line) => {
    // A row of a table of commands. yargs puts the program's name first.
    const [, command = '', description = ''] = /^\s+([a-z]\S*(?: \S+)*)(?:\s{2,}(.*))?$/.exec(line) ?? [];
    const words = command
      .split(/[ |,]+/)
      .filter((word) => /^[a-z][\w:-]*$/.test(word))
      .slice(0, 2);
    if (/\b(start|run|serve|launch)\w*\b.*\b(mcp|stdio)\b/i.test(description))
      described.push(...words.slice(-1));
    const lists = matchesOf(/[{<[(]([\w-]+(?: ?[,|] ?[\w-]+)+)[}>\])]|commands?(?: are)?: (.+)/gi, line);
    const examples = matchesOf(/(?:usage: |["'`])(?:npx |uvx )?[\w@/.-]+ ([a-z][\w-]*)/gi, line);
    return [...words, ...lists.flatMap((list) => list.split(/[^\w-]+/)), ...examples];
  });
  const known = SERVING_WORDS.filter((word) => named.includes(word));
  return [...new Set([...known.filter((word) => described.includes(word)), ...described, ...known])];
}

function stdioFlagIn(text: string): Complaint['stdioFlag'] {
  if (/(?<![\w-])--stdio\b/.test(text)) return { name: '--stdio' };
  const name = /(--(?:transport|mode))\b.*\bstdio\b/.exec(text)?.[1];
  return name === undefined ? undefined : { name, value: 'stdio' };
}

function urlIn(lines: readonly string[]): string | undefined {
  const announced = lines
    .filter((line) => /listen|running|serving|started|ready|endpoint/i.test(line))
    .join('\n');
  const found = [
    ...announced.matchAll(/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\]|\bport):? ?(\d{2,5})\b(\/[\w/-]+)?/gi),
  ];
  const [, port, path = '/mcp'] = found.find(([, , own]) => /mcp|sse/.test(own ?? '')) ?? found[0] ?? [];
  return Number(port) > 0 && Number(port) < 65_536 ? `http://localhost:${port}${path}` : undefined;
}

/** For each match, the first group that took part, or else the whole match. */
function matchesOf(pattern: RegExp, text: string): string[] {
  return [...text.matchAll(pattern)].map(([whole, ...groups]) => groups.find(Boolean) ?? whole);
}

function firstFew(names: readonly string[]): string[] {
  return [...new Set(names)].slice(0, MAX_NAMES);
}
