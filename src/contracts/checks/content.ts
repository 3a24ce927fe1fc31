import { jsonTypeOf } from '../../../classifier/schema-walker.js';
import { sameJson } from '../../../scoring/diff/same-json.js';
import type { Content } from '../deployment/reply.js';
import type { Expectation, TextPattern, TypeName } from '../file/schema.js';
import type { Problem } from '../outcomes.js';
import { matchesIn, shown, whyUnsearchable } from '../values/matching.js';
import { find, WHOLE } from '../values/paths.js';

/** What an expectation asks of a reply's keys, types, values and text, and does not get. */
export function contentProblems(expect: Expectation, { value, text }: Content): Problem[] {
  const { keys = [], types = {}, values = {} } = expect;
  const missing = [...new Set([...keys, ...Object.keys(types), ...Object.keys(values)])].flatMap((path) => {
    const found = find(value, path);
    return 'missing' in found ? [found.missing] : [];
  });
  const problems: Problem[] = [];
  if (missing.length > 0) {
    problems.push({ outcome: 'missing_keys', message: `${missing.join('; ')}; it returned ${shown(value)}` });
  }
  for (const [path, wanted] of Object.entries(types)) {
    const allowed = [wanted].flat();
    for (const mismatch of firstMismatch(value, path, (item) =>
      allowed.some((type) => hasType(item, type)),
    )) {
      const message = `${path} must be ${allowed.join(' or ')}, and is ${jsonTypeOf(mismatch)}: ${shown(mismatch)}`;
      problems.push({ outcome: 'wrong_type', message });
    }
  }
  for (const [path, wanted] of Object.entries(values)) {
    for (const mismatch of firstMismatch(value, path, (item) => sameJson(item, wanted))) {
      problems.push({
        outcome: 'wrong_value',
        message: `${path} must be ${shown(wanted)}, and is ${shown(mismatch)}`,
      });
    }
  }
  if (expect.text !== undefined && !text.includes(expect.text)) {
    problems.push({
      outcome: 'wrong_value',
      message: `the text lacks ${shown(expect.text)}: ${shown(text)}`,
    });
  }
  return [...problems, ...searchProblems(expect, value)];
}

/** What matches in the part of a value that `path` names; a problem when finding nothing would show nothing. */
export function search(value: unknown, path: string | undefined, pattern: TextPattern): unknown[] | Problem {
  const found = find(value ?? null, path ?? WHOLE);
  if ('missing' in found) return { outcome: 'missing_keys', message: found.missing };
  const [root = null] = found.values.length === 1 ? found.values : [found.values];
  const matched = matchesIn(root, pattern);
  const reason = matched.length === 0 ? whyUnsearchable(root, pattern) : undefined;
  return reason === undefined ? matched : { outcome: 'missing_keys', message: reason };
}

function searchProblems({ contains, lacks, in: path }: Expectation, value: unknown): Problem[] {
  const problems: Problem[] = [];
  if (contains !== undefined) {
    const matched = search(value, path, contains);
    if (!Array.isArray(matched)) problems.push(matched);
    else if (matched.length === 0)
      problems.push({ outcome: 'wrong_value', message: `nothing matches ${shown(contains)}` });
  }
  if (lacks !== undefined) {
    const matched = search(value, path, lacks);
    if (!Array.isArray(matched)) problems.push(matched);
    else if (matched.length > 0)
      problems.push({ outcome: 'still_present', message: `it must not hold ${shown(matched[0])}` });
  }
  return problems;
}

function firstMismatch(value: unknown, path: string, isRight: (item: unknown) => boolean): unknown[] {
  const found = find(value, path);
  return 'values' in found ? found.values.filter((item) => !isRight(item)).slice(0, 1) : [];
}

function hasType(value: unknown, type: TypeName): boolean {
  return type === 'integer' ? Number.isInteger(value) : jsonTypeOf(value) === type;
}
