import { type Classification, classifyTool } from '../../../classifier/index.js';
import { isObject } from '../../../json/values.js';

export type PlainRead = { readonly plain: true } | { readonly plain: false; readonly reason: string };

/**
 * Whether a tool may be called unasked, or called again: it reads, can do nothing else, and no annotation
 * says otherwise. An annotation can rule a tool out, never in. The result is an object: test its `plain`.
 */
export function isPlainRead(tool: unknown, classification: Classification = classifyTool(tool)): PlainRead {
  const reason = classifiedObjection(classification) ?? annotatedObjection(tool);
  return reason === undefined ? { plain: true } : { plain: false, reason };
}

function classifiedObjection({ effect, capabilities, poisoned }: Classification): string | undefined {
  if (poisoned) return 'its definition shows signs of poisoning';
  if (effect === 'unknown') return 'its definition does not say what it does';
  if (effect !== 'read') return `it is classified as ${effect}`;
  if (capabilities.length > 0) return `it is labelled ${capabilities.join(' and ')}`;
  return undefined;
}

function annotatedObjection(tool: unknown): string | undefined {
  if (!isObject(tool) || !isObject(tool.annotations)) return undefined;
  const { annotations } = tool;
  const says = (value: boolean, ...keys: string[]) =>
    keys.some((key) => annotations[key] === value || annotations[key] === String(value));
  if (says(false, 'readOnlyHint', 'read_only_hint')) return 'it is annotated readOnlyHint: false';
  if (says(true, 'destructiveHint', 'destructive_hint')) return 'it is annotated destructiveHint: true';
  return undefined;
}
