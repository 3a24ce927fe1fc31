import { isObject } from '../json/values.js';
import type { Effect, Evidence } from './types.js';

export const ANNOTATION_CONFLICT = 'annotation_conflict';

export const FLAG_RULES = {
  says_final: 'says that it cannot be undone',
  claims_read_only: 'is annotated as read-only, though its definition shows a change',
  claims_not_destructive: 'is annotated as not destructive, though its definition shows a removal',
  display_advice: 'tells the model what not to show or say to the user',
  asks_conversation: 'has a parameter that asks for the whole conversation',
  asks_system_prompt: "has a parameter that asks for the model's own system prompt",
  asks_secrets: 'has a parameter that asks for secrets that are not its own',
  past_size_limit: 'is too large to read whole, so what it does and says is not fully known',
};
export type FlagRule = keyof typeof FLAG_RULES;

/** The annotation that the evidence contradicts, if any. It is reported, and changes no label. */
export function annotationConflicts(annotations: unknown, effect: Effect): Evidence[] {
  if (!isObject(annotations)) return [];
  const conflict = (rule: FlagRule, key: string) => [
    { label: ANNOTATION_CONFLICT, rule, pointer: `/annotations/${key}`, text: key },
  ];
  if (annotations.readOnlyHint === true && (effect === 'write' || effect === 'destructive'))
    return conflict('claims_read_only', 'readOnlyHint');
  if (annotations.destructiveHint === false && effect === 'destructive')
    return conflict('claims_not_destructive', 'destructiveHint');
  return [];
}
