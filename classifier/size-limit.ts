import { createHash } from 'node:crypto';
import { isObject } from '../json/values.js';
import type { FlagRule } from './flags.js';
import type { Evidence } from './types.js';
import { pointerOf, type ValueLocation } from './visit-strings.js';

/** A value's size is the characters of its strings and keys, plus this for each member of an object or array. */
export const MEMBER_SIZE = 8;
/** The most that is read of one tool, one prompt or a server's instructions. It bounds memory. */
export const MAX_DEFINITION_SIZE = 1_200_000;
/** The most that is read of all of one server's definitions together. It bounds time. */
export const MAX_SERVER_SIZE = 8_000_000;
const QUOTE_LENGTH = 40;
export const MAX_ICON_LENGTH = 10_000;
const INLINE_IMAGE = /^data:image\/[\w.+-]{1,40};base64,/;
// A search for one character, as a `+` over megabytes can overflow the regular expression's stack.
const NOT_BASE64 = /[^A-Za-z\d+/=]/;

/** The flag of a tool that was read only in part, and the label of the evidence for that. */
export const TEXT_UNREAD = 'text_unread';

export interface ReadablePart {
  /** The value, shortened if it is past the limit. */
  readonly value: unknown;
  /** Where something was first left out; empty when nothing was. */
  readonly unread: Evidence[];
  /** Its `$ref`s were made to lead nowhere, so some of its parameters are not seen. */
  readonly refsCut?: true;
}

/** What may be read of a value. Shallow members come first, and no string takes more than half of what is left. */
export function readablePart(definition: unknown, limit = MAX_DEFINITION_SIZE): ReadablePart {
  const root = withoutLargeIcons(definition);
  if (sizeOf(root, limit) <= limit) return { value: root, unread: [] };
  let left = limit;
  let firstCut: ValueLocation | undefined;
  const pending: [ValueLocation, Record<string, unknown>][] = [];
  const copyOf = (location: ValueLocation): unknown => {
    const { value } = location;
    if (typeof value === 'string') {
      // Cutting between the halves of a surrogate pair would make the text look ill-formed.
      const end = Math.floor(left / 2);
      const kept = value.slice(0, (value.codePointAt(end - 1) ?? 0) > 0xffff ? end - 1 : end);
      if (kept.length < value.length) firstCut ??= location;
      left -= kept.length;
      return kept;
    }
    if (typeof value !== 'object' || value === null) return value;
    const copy = Array.isArray(value) ? [] : Object.create(null);
    pending.push([location, copy]);
    return copy;
  };

  const top = { parent: undefined, key: '', value: root };
  const value = copyOf(top);
  for (const [parent, copy] of pending) {
    const members = parent.value as Record<string, unknown>;
    for (const key of Array.isArray(members) ? members.keys() : Object.keys(members)) {
      const size = MEMBER_SIZE + (typeof key === 'string' ? key.length : 0);
      if (size > left) {
        firstCut ??= parent;
        break;
      }
      left -= size;
      copy[key] = copyOf({ parent, key: String(key), value: members[key] });
    }
  }
  return { value, unread: [evidenceAt(firstCut ?? top)] };
}

/**
 * The limit on each of a server's definitions that keeps their total within `MAX_SERVER_SIZE`. Only the
 * largest are cut, so the order of a list changes nothing.
 */
export function sharedSizeLimit(definitions: readonly unknown[]): number {
  const sizes = definitions
    .map((definition) => sizeOf(withoutLargeIcons(definition), MAX_DEFINITION_SIZE))
    .sort((a, b) => a - b);
  let left = MAX_SERVER_SIZE;
  for (const [at, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - at));
    if (size > share) return Math.min(share, MAX_DEFINITION_SIZE);
    left -= size;
  }
  return MAX_DEFINITION_SIZE;
}

/** What may be read of each of a server's definitions. */
export function readableValues(definitions: readonly unknown[]): unknown[] {
  const limit = sharedSizeLimit(definitions);
  return definitions.map((definition) => readablePart(definition, limit).value);
}

/** An icon is never shown to a model, so a large one is not text to read. Its hash stands in, for a diff to compare. */
function withoutLargeIcons(definition: unknown): unknown {
  if (!isObject(definition) || !Array.isArray(definition.icons)) return definition;
  const icons = definition.icons.map((icon: unknown) => {
    if (!isObject(icon) || typeof icon.src !== 'string' || icon.src.length <= MAX_ICON_LENGTH) return icon;
    const prefix = INLINE_IMAGE.exec(icon.src)?.[0];
    return prefix && !NOT_BASE64.test(icon.src.slice(prefix.length))
      ? { ...icon, src: `${prefix}… sha256:${createHash('sha256').update(icon.src).digest('hex')}` }
      : icon;
  });
  return { ...definition, icons };
}

/** It stops counting once it is past `limit`. */
function sizeOf(root: unknown, limit: number): number {
  let size = 0;
  const pending = [root];
  const seen = new Set<object>();
  while (pending.length > 0 && size <= limit) {
    const value = pending.pop();
    if (typeof value === 'string') size += value.length;
    if (typeof value !== 'object' || value === null || seen.has(value)) continue;
    seen.add(value);
    const members: unknown[] = Array.isArray(value) ? value : Object.values(value);
    size += MEMBER_SIZE * members.length;
    if (size > limit) break;
    if (members !== value) for (const key in value) size += key.length;
    for (const member of members) pending.push(member);
  }
  return size;
}

function evidenceAt(location: ValueLocation): Evidence {
  const text = typeof location.value === 'string' ? location.value.slice(0, QUOTE_LENGTH).toWellFormed() : '';
  return {
    label: TEXT_UNREAD,
    rule: 'past_size_limit' satisfies FlagRule,
    pointer: pointerOf(location),
    text,
  };
}
