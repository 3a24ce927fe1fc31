import { isObject, type JsonObject } from '../../../json/values.js';

/** The strings that each type of content item must have. An embedded resource is checked apart. */
const STRING_FIELDS: ReadonlyMap<unknown, readonly string[]> = new Map([
  ['text', ['text']],
  ['image', ['data', 'mimeType']],
  ['audio', ['data', 'mimeType']],
  ['resource_link', ['uri', 'name']],
  ['resource', []],
]);

/** Why an item that has a `type` is not a valid content item, or `undefined` when it is. */
export function contentItemProblem(item: JsonObject): string | undefined {
  const fields = STRING_FIELDS.get(item.type);
  if (!fields) return `has a type that is not one of ${[...STRING_FIELDS.keys()].join(', ')}`;
  const missing = fields.find((field) => typeof item[field] !== 'string');
  if (missing) return `is of type ${item.type} but has no string "${missing}"`;
  if (item.type === 'resource' && !isResource(item.resource)) {
    return 'is of type resource but has no "resource" with a "uri" and a "text" or "blob"';
  }
  return undefined;
}

/** The one type that an item's fields point to and satisfy, or `undefined` when there are none or several. */
export function impliedType(item: JsonObject): string | undefined {
  const medium = typeof item.mimeType === 'string' ? /^(image|audio)\//i.exec(item.mimeType)?.[1] : undefined;
  const signs = { text: 'text', data: medium?.toLowerCase(), uri: 'resource_link', resource: 'resource' };
  const [only, ...others] = Object.entries(signs).filter(([field]) => item[field] != null);
  const type = others.length === 0 ? only?.[1] : undefined;
  return type && !contentItemProblem({ ...item, type }) ? type : undefined;
}

/** Whether an item is text with nothing in it. */
export function isBlank(item: unknown): boolean {
  if (!isObject(item) || (item.type ?? 'text') !== 'text' || typeof item.text !== 'string') return false;
  return item.text.trim() === '';
}

function isResource(resource: unknown): boolean {
  if (!isObject(resource) || typeof resource.uri !== 'string') return false;
  return typeof resource.text === 'string' || typeof resource.blob === 'string';
}
