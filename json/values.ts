export type JsonObject = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value in JSON text, or `undefined` when it is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A string with something in it, or `undefined`. */
export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value : undefined;
}

/** The `name` of a tool, prompt or resource as a server sent it; empty when it has none. */
export function nameOf(item: unknown): string {
  return isObject(item) && typeof item.name === 'string' ? item.name : '';
}

/** Extends a JSON pointer (RFC 6901) by one key. */
export function childPointer(pointer: string, key: string | number): string {
  const step = String(key);
  const needsEscape = step.includes('~') || step.includes('/');
  return `${pointer}/${needsEscape ? step.replaceAll('~', '~0').replaceAll('/', '~1') : step}`;
}

/** The keys along a JSON pointer, unescaped. */
export function pointerKeys(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The value at a JSON pointer, or `undefined`. Inherited keys such as `constructor` are never followed. */
export function valueAt(root: unknown, pointer: string): unknown {
  if (pointer !== '' && !pointer.startsWith('/')) return undefined;
  let value = root;
  for (const key of pointerKeys(pointer)) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonObject)[key];
  }
  return value;
}

/** Whether arrays and objects nest more than `limit` deep. It does not recurse, so any depth is safe. */
export function nestsDeeperThan(value: unknown, limit: number): boolean {
  let level: unknown[] = [value];
  for (let depth = 0; level.length > 0; depth++) {
    const next: unknown[] = [];
    for (const item of level) {
      if (typeof item !== 'object' || item === null) continue;
      if (depth >= limit) return true;
      for (const child of Object.values(item)) if (typeof child === 'object') next.push(child);
    }
    level = next;
  }
  return false;
}

/** The objects in a list, grouped by their `name`. */
export function groupByName(items: readonly unknown[]): Map<string, JsonObject[]> {
  const groups = new Map<string, JsonObject[]>();
  for (const item of items.filter(isObject)) {
    const group = groups.get(nameOf(item));
    if (group) group.push(item);
    else groups.set(nameOf(item), [item]);
  }
  return groups;
}
