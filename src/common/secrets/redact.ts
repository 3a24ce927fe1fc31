import { isObject } from '../../../json/values.js';
import { escapeRegExp } from '../text/escape-regexp.js';

/** What a secret is replaced with. */
export const REDACTED = '[redacted]';

/** A shorter value occurs in any text by chance. */
const MIN_LENGTH = 4;
/** A secret this long is also redacted inside a word or an object key, and when it is cut short. */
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

/** A copy of a text or of JSON data, with each of the known secrets replaced. */
export function redactSecrets<Value>(value: Value, secrets: readonly string[]): Value {
  const spellings = spellingsOf(secrets);
  if (spellings.length === 0) return value;
  const distinctive = spellings.filter(isDistinctive);

  const redact = (item: unknown, key: string): unknown => {
    if (typeof item === 'string')
      return redactText(item, TAG_KEYS.has(key) && /^[a-z_-]+$/.test(item) ? distinctive : spellings);
    if (Array.isArray(item)) return item.map((child) => redact(child, key));
    if (!isObject(item)) return item;
    return Object.fromEntries(
      Object.entries(item).map(([name, child]) => [redactText(name, distinctive), redact(child, name)]),
    );
  };
  return redact(value, '') as Value;
}

/** For an error message, where a damaged word does no harm: short secrets are replaced inside words too. */
export function redactMessage(text: string, secrets: readonly string[]): string {
  return spellingsOf(secrets).reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
}

/** Each secret as it is, and as a URL, a form and JSON encode it. The longest is first, as it may hold another. */
function spellingsOf(secrets: readonly string[]): string[] {
  const spellings = secrets.flatMap((secret) => [
    secret,
    encodeURIComponent(secret.toWellFormed()),
    new URLSearchParams({ '': secret }).toString().slice(1),
    JSON.stringify(secret).slice(1, -1),
  ]);
  return [...new Set(spellings)]
    .filter(({ length }) => length >= MIN_LENGTH)
    .sort((a, b) => b.length - a.length);
}

function redactText(text: string, secrets: readonly string[]): string {
  const withoutWhole = secrets.reduce(redactWhole, text);
  return secrets.filter(isDistinctive).reduce(redactBeginnings, withoutWhole);
}

function isDistinctive(secret: string): boolean {
  return secret.length >= DISTINCTIVE_LENGTH;
}

/** We and servers both shorten quoted text, so the beginning of a secret is redacted too. */
function redactBeginnings(text: string, secret: string): string {
  const [before = '', ...pieces] = text.split(secret.slice(0, DISTINCTIVE_LENGTH));
  const rest = secret.slice(DISTINCTIVE_LENGTH);
  const afterSecret = (piece: string) => {
    let shared = 0;
    while (shared < rest.length && piece[shared] === rest[shared]) shared++;
    return piece.slice(shared);
  };
  return [before, ...pieces.map(afterSecret)].join(REDACTED);
}

function redactWhole(text: string, secret: string): string {
  if (!text.includes(secret)) return text;
  if (isDistinctive(secret)) return text.replaceAll(secret, REDACTED);
  const literal = escapeRegExp(secret);
  return text.replace(new RegExp(`(?<![A-Za-z0-9])${literal}(?![A-Za-z0-9])`, 'g'), REDACTED);
}
