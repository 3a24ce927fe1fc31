import type { RuleId } from '../explanations.js';
import type { Terms } from '../lexicons/terms.js';
import type { Action } from '../reading/actions.js';
import type { Span } from '../reading/span.js';

/** A rule that fired, and the words that made it. */
export interface Match {
  readonly rule: RuleId;
  readonly span: Span;
}

export function match(rule: RuleId, span: Span | undefined | false): Match | undefined {
  return span ? { rule, span } : undefined;
}

/**
 * The action's verb together with an object among the terms.
 * @param unlessBefore Nouns that make the term a mere modifier, as "link" does in "payment link".
 */
export function withObject(action: Action, terms: Terms, unlessBefore?: Terms): Span | undefined {
  if (!action.object.has(terms)) return undefined;
  const found = action.object.findAll(terms);
  const end = Math.max(...found.map(({ to }) => to));
  const isModifier = unlessBefore !== undefined && action.object.hasAt(unlessBefore, end);
  return isModifier ? undefined : found[0]?.through(action.verb);
}
