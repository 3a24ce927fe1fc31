import { isSafeToIndent } from '../../../json/indentation.js';
import { isObject } from '../../../json/values.js';
import { canonicalJson } from '../../../scoring/digest.js';
import { InputError } from '../../common/errors.js';
import { DEFAULT_MAX_FILE_BYTES } from '../../common/files/read-text.js';
import { unicodeEscape } from '../../common/text/json-line.js';
import { MEBIBYTE } from '../../common/units.js';
import { type LockEntry, type LockFile, versionFor } from './lock-file.js';
import { byText } from './locked-definitions.js';

/** Our own keys, in the order in which a reviewer wants them. Within anything else, keys are sorted. */
const KEY_ORDER = `lockfileVersion configs servers unread kind name source launch command args url package
  installed credentials clientCapabilities capableOnlyTools scopes digest effect capabilities instructions tools prompts`.split(
  /\s+/,
);
const FOREIGN_KEYS = new Set(['definition', 'env', 'headers']);
const MAX_INLINE_LENGTH = 80;
// `JSON.stringify` leaves these raw, where they would hide text from a reviewer or reorder it.
const INVISIBLE =
  /[\u007F-\u00A0\u2000-\u200A\u2028\u2029\u202F\uFFF9-\uFFFF\p{Default_Ignorable_Code_Point}]/gu;

/** The text of a lock file. The same servers always give the same bytes. One too large to read back is refused. */
export function formatLock(lock: LockFile, path: string): string {
  const byName = (a: LockEntry, b: LockEntry) => byText(a.name, b.name);
  const ordered = {
    ...lock,
    lockfileVersion: versionFor(lock),
    configs: [...new Set(lock.configs)].sort(),
    servers: lock.servers.toSorted(byName),
    unread: lock.unread.toSorted(byName),
  };
  const text = `${format(ordered, '', true, path).replace(INVISIBLE, unicodeEscape)}\n`;
  assertWithinLimit(Buffer.byteLength(text), path);
  return text;
}

function format(value: unknown, indent: string, isOurs: boolean, path: string): string {
  const inner = `${indent}  `;
  const block = (lines: string[]) => `\n${inner}${lines.join(`,\n${inner}`)}\n${indent}`;
  if (Array.isArray(value)) {
    const items = value.map((item) => format(item, inner, isOurs, path));
    // Checked before joining, as many large servers together would pass the greatest length of a string.
    assertWithinLimit(
      items.reduce((sum, item) => sum + item.length, 0),
      path,
    );
    const inline = items.join(', ');
    return `[${inline.length <= MAX_INLINE_LENGTH && !inline.includes('\n') ? inline : block(items)}]`;
  }
  if (!isObject(value)) return canonicalJson(value);
  const rank = (key: string) =>
    isOurs && KEY_ORDER.includes(key) ? KEY_ORDER.indexOf(key) : KEY_ORDER.length;
  const textAt = (key: string) =>
    isOurs && key === 'definition' && !isSafeToIndent(value[key], inner.length / 2)
      ? canonicalJson(value[key])
      : format(value[key], inner, isOurs && !FOREIGN_KEYS.has(key), path);
  const members = Object.keys(value)
    .filter((key) => value[key] !== undefined)
    .sort((a, b) => rank(a) - rank(b) || byText(a, b))
    .map((key) => `${JSON.stringify(key)}: ${textAt(key)}`);
  return members.length === 0 ? '{}' : `{${block(members)}}`;
}

function assertWithinLimit(size: number, path: string): void {
  if (size <= DEFAULT_MAX_FILE_BYTES) return;
  throw new InputError(
    `${path} would be over the limit of ${DEFAULT_MAX_FILE_BYTES / MEBIBYTE} MB; use a second lock file`,
  );
}
