import type { SchemaDraft } from '@cfworker/json-schema';
import { isObject } from '../../../json/values.js';

export interface Dialect {
  readonly draft: SchemaDraft;
  /** Keywords of other dialects, which mean nothing in this one but which the interpreter would apply. */
  readonly foreign: ReadonlySet<string>;
}

const SINCE_2020 = ['prefixItems', '$dynamicRef'];
const SINCE_2019 = [
  '$recursiveRef',
  'dependentRequired',
  'dependentSchemas',
  'maxContains',
  'minContains',
  'unevaluatedItems',
  'unevaluatedProperties',
];
const SINCE_7 = ['if', 'then', 'else'];
const SINCE_6 = ['const', 'contains', 'propertyNames'];

const dialect = (draft: SchemaDraft, ...foreign: string[]): Dialect => ({ draft, foreign: new Set(foreign) });

const DEFAULT = dialect('2020-12', 'id', '$recursiveRef');
const DIALECTS = new Map([
  ['schema', DEFAULT],
  ['draft/2020-12/schema', DEFAULT],
  ['draft/2019-09/schema', dialect('2019-09', 'id', ...SINCE_2020)],
  ['draft-07/schema', dialect('7', 'id', ...SINCE_2020, ...SINCE_2019)],
  ['draft-06/schema', dialect('7', 'id', ...SINCE_2020, ...SINCE_2019, ...SINCE_7)],
  ['draft-04/schema', dialect('4', ...SINCE_2020, ...SINCE_2019, ...SINCE_7, ...SINCE_6)],
]);

/** The dialect that `$schema` names, MCP's default without one, and `undefined` for one that we don't know. */
export function dialectOf(schema: unknown): Dialect | undefined {
  if (!isObject(schema) || schema.$schema === undefined) return DEFAULT;
  if (typeof schema.$schema !== 'string') return undefined;
  return DIALECTS.get(schema.$schema.replace(/^https?:\/\/json-schema\.org\/|#$/g, ''));
}
