import type { OutputUnit } from '@cfworker/json-schema';
import { childPointer } from '../../../json/values.js';

export interface SchemaProblem {
  /** Where in the value (RFC 6901); for a missing property, where it should be. */
  readonly pointer: string;
  /** The keyword that failed. */
  readonly keyword: string;
  /** Reads on from the pointer: "must be string, not number". It never quotes the value, which may be secret. */
  readonly message: string;
}

export const MAX_PROBLEMS = 20;
const MAX_MESSAGE_LENGTH = 300;
const MAX_DESCRIBED = 3;

/** Keywords whose error only wraps the errors that follow it. */
const WRAPPER_KEYWORDS = new Set([
  '$recursiveRef',
  '$ref',
  'additionalItems',
  'additionalProperties',
  'allOf',
  'dependentSchemas',
  'if',
  'items',
  'patternProperties',
  'prefixItems',
  'properties',
  'unevaluatedItems',
  'unevaluatedProperties',
]);

const lastNumber = (error: string) => /(\S+?)\)?\.$/.exec(error.slice(-40))?.[1];
const firstNumber = (error: string) => /\d+/.exec(error)?.[0];
const orEqual = (error: string) => error.includes('or equal');

const WORDING: Readonly<Record<string, (error: string) => string>> = {
  type: (error) => {
    const [actual, ...expected] = error.split('"').filter((_, index) => index % 2 === 1);
    return `must be ${expected.join(' or ')}, not ${actual}`;
  },
  const: (error) => `must be ${error.slice('Instance does not match '.length, -1)}`,
  enum: (error) => `must be one of ${error.slice('Instance does not match any of '.length, -1)}`,
  false: () => 'is not allowed',
  not: () => 'fits a schema that it must not fit',
  required: () => 'is required',
  dependentRequired: () => 'is required by another property that is present',
  dependencies: () => 'is required by another property that is present',
  pattern: () => 'does not match the pattern',
  minimum: (error) => `must be ${orEqual(error) ? 'more than' : 'at least'} ${lastNumber(error)}`,
  maximum: (error) => `must be ${orEqual(error) ? 'less than' : 'at most'} ${lastNumber(error)}`,
  exclusiveMinimum: (error) => `must be more than ${lastNumber(error)}`,
  exclusiveMaximum: (error) => `must be less than ${lastNumber(error)}`,
  multipleOf: (error) => `must be a multiple of ${lastNumber(error)}`,
  minLength: (error) => `must have a length of at least ${lastNumber(error)}`,
  maxLength: (error) => `must have a length of at most ${lastNumber(error)}`,
  minItems: (error) => `must have ${lastNumber(error)} or more items`,
  maxItems: (error) => `must have ${lastNumber(error)} or fewer items`,
  minProperties: (error) => `must have ${firstNumber(error)} or more properties`,
  maxProperties: (error) => `must have ${firstNumber(error)} or fewer properties`,
  uniqueItems: () => 'must not repeat an item',
  contains: () => 'has no item of the kind that it must contain',
  minContains: () => 'has too few items of the kind that it must contain',
  maxContains: () => 'has too many items of one kind',
  propertyNames: () => 'has a property name that is not allowed',
  anyOf: () => 'fits none of the alternatives',
  oneOf: (error) => `fits ${firstNumber(error) === '0' ? 'none' : 'more than one'} of the alternatives`,
};

/** The interpreter's flat list of errors as problems that a person or an agent can act on. */
export function problemsOf(errors: readonly OutputUnit[]): SchemaProblem[] {
  const causes = errors.filter((unit) => !isWrapper(unit));
  const problems: SchemaProblem[] = [];
  let index = 0;
  for (let unit = causes[0]; unit && problems.length < MAX_PROBLEMS; unit = causes[index]) {
    const start = ++index;
    while (isInside(causes[index], unit)) index++;
    problems.push(withReasons(problemOf(unit), causes.slice(start, Math.min(index, start + MAX_DESCRIBED))));
  }
  return problems;
}

/** The first few problems as one line. `subject` names the value as a whole. */
export function describeProblems(problems: readonly SchemaProblem[], subject = 'the value'): string {
  const lines = problems
    .slice(0, MAX_DESCRIBED)
    .map(({ pointer, message }) => `${pointer || subject} ${message}`);
  return [...lines, ...(problems.length > MAX_DESCRIBED ? ['and more'] : [])].join('; ');
}

function isWrapper({ keyword, error }: OutputUnit): boolean {
  return WRAPPER_KEYWORDS.has(keyword) || (keyword === 'dependencies' && error.endsWith('dependant schema.'));
}

function isInside(unit: OutputUnit | undefined, outer: OutputUnit): boolean {
  if (!unit) return false;
  // A `false` schema's error does not say where in the schema it is.
  if (unit.keyword === 'false' && outer.keyword.endsWith('Of')) {
    return `${unit.instanceLocation}/`.startsWith(`${outer.instanceLocation}/`);
  }
  return unit.keywordLocation.startsWith(`${outer.keywordLocation}/`) && outer.keyword !== 'false';
}

function problemOf({ keyword, instanceLocation, error }: OutputUnit): SchemaProblem {
  const at = decodeURIComponent(instanceLocation.slice(1));
  const missing = /^(?:required|depend)/.test(keyword) ? missingName(error) : undefined;
  const message = (WORDING[keyword]?.(error) ?? `breaks ${keyword}`).slice(0, MAX_MESSAGE_LENGTH);
  return { pointer: missing === undefined ? at : childPointer(at, missing), keyword, message };
}

function missingName(error: string): string {
  return error.slice(error.indexOf('"', error.indexOf('does not have')) + 1, -'".'.length);
}

function withReasons(problem: SchemaProblem, inner: readonly OutputUnit[]): SchemaProblem {
  if (!problem.message.startsWith('fits none') || inner.length === 0) return problem;
  const reasons = inner
    .map(problemOf)
    .map(({ pointer, message }) => (pointer === problem.pointer ? message : `${pointer} ${message}`));
  return { ...problem, message: `${problem.message} (${reasons.join('; ')})` };
}
