import { shortName } from '../quote.js';
import type { FixSubject } from '../report.js';
import type { Shortfall } from './define-dimension.js';

/** Characters of names in one fix: room for about a thousand. It bounds what a hostile list adds to a report. */
export const MAX_NAMED_CHARACTERS = 16_000;
/** What a name costs beyond its own length, so that very short ones are bounded too. */
const CHARACTERS_PER_NAME = 4;

/** Groups what is lacking by what to write. All is sorted, so that the order of a server's list changes nothing. */
export function fixSubjectsOf(shortfalls: readonly Shortfall[]): FixSubject[] {
  const byAdvice = new Map<string, Map<string, Set<string>>>();
  for (const { advice = '', tool, parameter } of shortfalls) {
    const tools = byAdvice.get(advice) ?? new Map<string, Set<string>>();
    const name = shortName(tool);
    const parameters = tools.get(name) ?? new Set();
    if (parameter !== undefined) parameters.add(shortName(parameter));
    byAdvice.set(advice, tools.set(name, parameters));
  }
  return sorted(byAdvice).map(([advice, tools]) => ({
    ...(advice && { advice }),
    ...named(tools, MAX_NAMED_CHARACTERS / byAdvice.size),
  }));
}

function named(all: Map<string, Set<string>>, characters: number): Omit<FixSubject, 'advice'> {
  let [left, omitted] = [characters, 0];
  const fits = (name: string) => {
    left -= name.length + CHARACTERS_PER_NAME;
    if (left < 0) omitted++;
    return left >= 0;
  };
  const tools = sorted(all).flatMap(([name, each]) => {
    const isNamed = fits(name);
    const parameters = [...each].sort().filter(fits);
    return isNamed ? { name, ...(parameters.length > 0 && { parameters }) } : [];
  });
  return { tools, ...(omitted > 0 && { omitted }) };
}

function sorted<Value>(map: Map<string, Value>): [string, Value][] {
  return [...map].sort(([a], [b]) => (a < b ? -1 : 1));
}
