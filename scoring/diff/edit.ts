import { clip } from '../quote.js';
import { type Change, LEVELS, type Level } from './change.js';
import { excerptPair } from './excerpt.js';

export const MAX_CHANGES_PER_DEFINITION = 50;
const MAX_LABEL_LENGTH = 500;

/** A change within one definition, before it is shortened and given the definition's name. */
export type Edit = Omit<Change, 'subject' | 'tool'>;

/** Puts the most serious first, and otherwise keeps the order. */
export function byLevel(first: { level: Level }, second: { level: Level }): number {
  return LEVELS.indexOf(second.level) - LEVELS.indexOf(first.level);
}

/** The edits of one definition as published: the most serious first, and bounded in number and size. */
export function toChanges(subject: Change['subject'], name: string, edits: readonly Edit[]): Change[] {
  // Each change repeats the name, which must stay whole for callers to match it.
  const limit = name.length > MAX_LABEL_LENGTH ? 1 : MAX_CHANGES_PER_DEFINITION;
  const sorted = edits.toSorted(byLevel);
  const kept = sorted.slice(0, limit);
  const worstLeftOut = sorted[limit];
  if (worstLeftOut) {
    const message = `Further changes, not listed: ${sorted.length - limit}.`;
    kept.push({ kind: 'more_changes', level: worstLeftOut.level, pointer: '', message });
  }
  return kept.map(({ kind, level, pointer, message, before, after }) => ({
    subject,
    tool: name,
    kind,
    level,
    pointer: clip(pointer, MAX_LABEL_LENGTH),
    message,
    ...excerptPair(before, after),
  }));
}
