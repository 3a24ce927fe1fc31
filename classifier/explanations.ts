import { CAPABILITY_TABLE } from './capabilities/index.js';
import { EFFECT_RULES } from './effect/judge-effect.js';
import { FLAG_RULES } from './flags.js';
import { POISONING_RULES } from './poisoning/rules.js';
import type { Evidence } from './types.js';

/** What each rule found, in plain words. */
export const EXPLANATIONS: ReadonlyMap<string, string> = new Map(
  [EFFECT_RULES, ...CAPABILITY_TABLE.map(({ rules }) => rules), FLAG_RULES, POISONING_RULES].flatMap(
    Object.entries,
  ),
);

/** One piece of evidence in plain words, with its quote. The quote is a stranger's text: escape it before showing it. */
export function explainEvidence({ rule, pointer, text }: Evidence): string {
  const reason = EXPLANATIONS.get(rule);
  return `${reason ?? rule.replaceAll('_', ' ')}: "${text}" ${placeOf(pointer, text)}`.trimEnd();
}

function placeOf(pointer: string, text: string): string {
  const steps = pointer.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  if (steps.length === 2) return `(${steps[1]})`;
  const at = steps.lastIndexOf('properties', -2);
  if (at < 0 || steps[1] === 'outputSchema') return pointer && `(at ${pointer})`;
  return steps[at + 1] === text ? '(parameter)' : `(parameter ${steps[at + 1]})`;
}
