import type { PackageInput } from '../../../scoring/observation/listing.js';

/** Every made-up address is at this host, so that looking it up is not reported as the package's choice. */
export const DUMMY_HOST = 'dummy.example.com';
export const DUMMY_PORT = '3000';
const DUMMY_TEXT = 'dummy-value-for-a-start-up-check';
const DUMMY_HEX = 'deadbeef'.repeat(4);
/** Never the home or working folder: a server that indexes what it is given would open the decoys there. */
const FOLDER = '/tmp';
const FILE = '/etc/hosts';
const NEW_FILE = '/tmp/dummy';

export type Wanted = Pick<PackageInput, 'name' | 'description' | 'format' | 'choices' | 'placeholder'>;

const urlOf = (scheme: string) => `${scheme}://dummy:dummy@${DUMMY_HOST}/dummy`;
const WEB_URL = `https://${DUMMY_HOST}`;
const DATABASE_URLS = ['postgresql', 'mysql', 'mongodb'].map(urlOf);

/** By the words of a name. The first row that fits gives the values. */
const BY_NAME: readonly (readonly [RegExp, readonly string[]])[] = [
  [/\bsentry dsn$/, [`https://dummy@${DUMMY_HOST}/1`]],
  [/\bmongo.* (ur[il]|string)$/, [urlOf('mongodb')]],
  [/\b(mysql|mariadb).* (ur[il]|dsn|string)$/, [urlOf('mysql')]],
  [/\bredis.* ur[il]$/, [`redis://${DUMMY_HOST}:6379`]],
  [/\bneo4j.* ur[il]$/, [`bolt://${DUMMY_HOST}:7687`]],
  [/\b(database|db|pg|postgres\w*) ur[il]$|\b(dsn|connection string)$/, [...DATABASE_URLS, WEB_URL]],
  [/\b(ur[il]s?|endpoint|origin|webhook|api base|issuer)$/, [WEB_URL]],
  [/\b(host|hostname|domain|server|address|instance)$/, [DUMMY_HOST, WEB_URL]],
  [/\bport$/, [DUMMY_PORT]],
  [/\be?mail$/, [`dummy@${DUMMY_HOST}`]],
  [/\b(db|database|sqlite|log|output) (path|file)$/, [NEW_FILE, FILE, FOLDER]],
  [/\b(file|filename|config|kubeconfig|credentials|(key|cert|config|file) path)$/, [FILE, FOLDER, NEW_FILE]],
  [/\b(dirs?|director(y|ies)|folders?|paths?|root|workspace|vault|repo|home)$/, [FOLDER, FILE, NEW_FILE]],
  [/\b(timeout|ms|seconds|limit|count|size|retries|ttl|interval)$|^max\b/, ['1000', '1']],
  [/\b(enabled?|disabled?|debug|verbose|read ?only)\b|^(use|allow)\b/, ['true', 'false']],
  [/\b(json|headers)$/, ['{}']],
  [/\bregion$/, ['us-east-1']],
  [/\btransport( type| mode)?$/, ['stdio']],
  [/\blog level$/, ['info', 'INFO']],
  [/\bprivate key$/, [`0x${DUMMY_HEX.repeat(2)}`]],
  [/\bid$/, [DUMMY_TEXT, '1']],
];

/** By what a description or an error says of the value. */
const BY_WORDS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/\b[ug]uid\b/i, ['00000000-0000-4000-8000-000000000000']],
  [/\b(integer|int|number|numeric)\b/i, ['1']],
  [/\b(boolean|bool)\b/i, ['true']],
  [/\be-?mail\b/i, [`dummy@${DUMMY_HOST}`]],
  [/\bjson\b/i, ['{}']],
  [/\bhex(adecimal)?\b/i, [DUMMY_HEX, DUMMY_HEX.repeat(2)]],
  [/\bur[il]\b/i, [WEB_URL]],
  [/\b(directory|folder)\b/i, [FOLDER]],
  [/\b(file|path)\b/i, [FILE, FOLDER]],
];

const BY_FORMAT: Readonly<Record<string, readonly string[]>> = {
  number: ['1'],
  // An empty value leaves a flag standing alone.
  boolean: ['true', ''],
  filepath: [FOLDER, FILE],
};

const SECRET_WORD = /\b(key|apikey|token|secret|password|pat)$/;
const PREFIX = /(?:(?:start|begin)(?:s|ing)? with|prefix(?:ed with)?):? ["'`]?([\w.:/-]{2,20})/i;
const CHOICES =
  /(?:choose from|choices(?: are)?|one of|(?:allowed|valid|possible) values(?: are)?|expected(?= ['"])|should be(?= ['"])):? *[[({]?["'`]?([\w.-]+)/i;
const LENGTH = /\b(\d{1,3}) (?:hex\w* )?char/i;

/** `--db-path`, `dbPath` and `DB_PATH` all give `db path`. */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[\W_]+/g, ' ')
    .trim()
    .toLowerCase();
}

/** Values that might do for an input, likeliest first. `complaint` is what the server said of it. */
export function dummiesFor(wanted: Wanted, complaint = ''): [string, ...string[]] {
  const words = wordsOf(wanted.name);
  const named = BY_NAME.find(([pattern]) => pattern.test(words))?.[1] ?? [];
  const formatted = Object.hasOwn(BY_FORMAT, wanted.format ?? '')
    ? BY_FORMAT[wanted.format ?? '']
    : undefined;
  const fitting = named.filter((value) => !formatted || isSameKind(value, formatted[0] ?? ''));
  const described = wanted.description ?? '';
  const [first = DUMMY_TEXT, ...others] = new Set([
    ...spelledOutIn(complaint),
    ...(wanted.choices ?? []),
    ...fitting,
    ...(formatted ?? []),
    ...prefixedAs(
      PREFIX.exec(described)?.[1] ?? /^([a-z]{2,10}[_-])(?:\.{3}|x{3})/.exec(wanted.placeholder ?? '')?.[1],
    ),
    // The description of a key often mentions the URL or file where it is found.
    ...(SECRET_WORD.test(words) ? [DUMMY_TEXT] : []),
    ...suggestedBy(complaint),
    ...(named.length > 0 || SECRET_WORD.test(words) ? [] : suggestedBy(described)),
  ]);
  return [first, ...others];
}

function isSameKind(one: string, other: string): boolean {
  return [/^\//, /^\d+$/, /^(true|false)$/].some((kind) => kind.test(one) && kind.test(other));
}

function suggestedBy(text: string): readonly string[] {
  return BY_WORDS.find(([pattern]) => pattern.test(text))?.[1] ?? [];
}

/** A value that the text all but gives: a choice, a prefix or a length. */
function spelledOutIn(text: string): string[] {
  const [choice, prefix, length] = [CHOICES, PREFIX, LENGTH].map((pattern) => pattern.exec(text)?.[1]);
  return [
    ...(choice && choice !== 'the' ? [choice] : []),
    ...prefixedAs(prefix),
    ...(length ? [(prefix ?? '').padEnd(Number(length), DUMMY_HEX)] : []),
  ];
}

function prefixedAs(prefix: string | undefined): string[] {
  if (prefix === undefined) return [];
  if (/^https?\b/.test(prefix)) return [WEB_URL];
  return [prefix.endsWith('://') ? urlOf(prefix.slice(0, -3)) : prefix.replace(/\.+$/, '') + DUMMY_HEX];
}
