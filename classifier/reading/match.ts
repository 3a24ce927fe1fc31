import type { Terms } from '../lexicons/terms.js';
import type { Action } from './actions.js';
import type { Span } from './span.js';

/** A rule that fired, and the words that made it. */
export interface Match<Rule extends string = string> {
  readonly rule: Rule;
  readonly span: Span;
}

export function match<Rule extends string>(
  rule: Rule,
  span: Span | undefined | false,
): Match<Rule> | undefined {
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
