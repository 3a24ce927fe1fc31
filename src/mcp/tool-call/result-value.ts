import { isObject, tryParseJson } from '../../../json/values.js';

/**
 * What a tool returned: its structured content, else the JSON in its text, else the text itself.
 * Several text items that are each JSON, as some SDKs send a list, give an array. `undefined` with no text.
 */
export function resultValue(result: unknown): unknown {
  if (isObject(result) && result.structuredContent != null) return result.structuredContent;
  const texts = textsOf(result);
  if (texts.length === 0) return isObject(result) ? result.structuredContent : undefined;
  const values = texts.map(tryParseJson).filter((value) => value !== undefined);
  if (values.length === texts.length) return values.length === 1 ? values[0] : values;
  // A sentence for people often stands beside the data.
  const [data, ...more] = values.filter((value) => typeof value === 'object' && value !== null);
  return data && more.length === 0 ? data : texts.join('\n');
}

/** The text of a result's text items and embedded text resources, one to a line. */
export function resultText(result: unknown): string {
  return textsOf(result).join('\n');
}

function textsOf(result: unknown): string[] {
  if (!isObject(result) || !Array.isArray(result.content)) return [];
  return result.content.filter(isObject).flatMap((item) => {
    const { text } = isObject(item.resource) ? item.resource : item;
    return typeof text === 'string' ? [text] : [];
  });
}
