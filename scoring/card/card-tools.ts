import { isObject, type JsonObject } from '../../json/values.js';

/**
 * The tools that a server card lists, at the top or under `capabilities`, as definitions, bare names or a map
 * by name. `null` when it has no list or calls it dynamic, which is not the same as having no tools.
 */
export function cardTools(card: JsonObject): unknown[] | null {
  return toolsIn(card.tools) ?? (isObject(card.capabilities) ? toolsIn(card.capabilities.tools) : null);
}

function toolsIn(value: unknown): unknown[] | null {
  if (Array.isArray(value)) {
    if (value.length === 1 && value[0] === 'dynamic') return null;
    return value.map((tool) => (typeof tool === 'string' ? { name: tool } : tool));
  }
  if (!isObject(value)) return null;
  // `{listChanged: true}` and `{count: 3}` describe the tools but do not list them.
  const entries = Object.entries(value);
  const tools = entries.flatMap(([name, tool]) => (isDefinition(tool) ? [{ name, ...tool }] : []));
  return tools.length > 0 && tools.length === entries.length ? tools : null;
}

function isDefinition(value: unknown): value is JsonObject {
  return isObject(value) && ['description', 'inputSchema', 'input_schema'].some((key) => key in value);
}
