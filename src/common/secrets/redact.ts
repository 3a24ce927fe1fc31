import { isObject } from '../../../json/values.js';
import { escapeRegExp } from '../text/escape-regexp.js';

/** Stands where a secret was. */
export const REDACTED = '[redacted]';

/** Below this a value turns up in any text by chance. */
const MIN_LENGTH = 4;
/** From this length on a match is no accident, so it counts inside a word or a key, and when cut short. */
const DISTINCTIVE_LENGTH = 12;
/** Our own tags and JSON Schema's, which a secret such as `failed` or `string` must not corrupt. */
const TAG_KEYS = new Set([
  'state',
  'fault',
  'cause',
  'reason',
  'era',
  'transport',
  'kind',
  'via',
  'location',
  'code',
  'type',
]);

/** A copy of plain data with every secret replaced, wherever a server echoed it. */
export function redactSecrets<Value>(value: Value, secrets: readonly string[]): Value {
  const spellings = [...new Set(secrets.flatMap(spellingsOf))]
    .filter((secret) => secret.length >= MIN_LENGTH)
    .sort((a, b) => b.length - a.length);
  if (spellings.length === 0) return value;
  const distinctive = spellings.filter(isDistinctive);

  const scrub = (item: unknown, key: string): unknown => {
    if (typeof item === 'string')
      return scrubText(item, TAG_KEYS.has(key) && /^[a-z_-]+$/.test(item) ? distinctive : spellings);
    if (Array.isArray(item)) return item.map((child) => scrub(child, key));
    if (!isObject(item)) return item;
    return Object.fromEntries(
      Object.entries(item).map(([name, child]) => [scrubText(name, distinctive), scrub(child, name)]),
    );
  };
  return scrub(value, '') as Value;
}

function spellingsOf(secret: string): string[] {
  return [secret, encodeURIComponent(secret.toWellFormed()), JSON.stringify(secret).slice(1, -1)];
}

function scrubText(text: string, secrets: readonly string[]): string {
  const withoutWhole = secrets.reduce(scrubWhole, text);
  return secrets.filter(isDistinctive).reduce(scrubBeginnings, withoutWhole);
}

function isDistinctive(secret: string): boolean {
  return secret.length >= DISTINCTIVE_LENGTH;
}

/** Quotes are cut to a length, by us and by servers, so the beginning of a secret is taken for the secret. */
function scrubBeginnings(text: string, secret: string): string {
  const [before = '', ...pieces] = text.split(secret.slice(0, DISTINCTIVE_LENGTH));
  const rest = secret.slice(DISTINCTIVE_LENGTH);
  const afterSecret = (piece: string) => {
    let shared = 0;
    while (shared < rest.length && piece[shared] === rest[shared]) shared++;
    return piece.slice(shared);
  };
  return [before, ...pieces.map(afterSecret)].join(REDACTED);
}

function scrubWhole(text: string, secret: string): string {
  if (!text.includes(secret)) return text;
  if (isDistinctive(secret)) return text.replaceAll(secret, REDACTED);
  const literal = escapeRegExp(secret);
  return text.replace(new RegExp(`(?<![A-Za-z0-9])${literal}(?![A-Za-z0-9])`, 'g'), REDACTED);
}
