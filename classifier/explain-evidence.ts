import { EXPLANATIONS, type RuleId } from './explanations.js';
import { explainPoisoningRule } from './poisoning/index.js';
import type { Evidence } from './types.js';

/** One piece of evidence in plain words, with its quote. The quote is a stranger's text: escape it before showing it. */
export function explainEvidence({ rule, pointer, text }: Evidence): string {
  const reason = Object.hasOwn(EXPLANATIONS, rule)
    ? EXPLANATIONS[rule as RuleId]
    : explainPoisoningRule(rule);
  return `${reason ?? rule.replaceAll('_', ' ')}: "${text}" ${placeOf(pointer, text)}`.trimEnd();
}

function placeOf(pointer: string, text: string): string {
  const steps = pointer.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  if (steps.length === 2) return `(${steps[1]})`;
  const at = steps.lastIndexOf('properties', -2);
  if (at < 0 || steps[1] === 'outputSchema') return pointer && `(at ${pointer})`;
  return steps[at + 1] === text ? '(parameter)' : `(parameter ${steps[at + 1]})`;
}
