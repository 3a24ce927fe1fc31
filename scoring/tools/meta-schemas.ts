import { createRequire } from 'node:module';
import type { Ajv, ValidateFunction } from 'ajv';
import { isObject, type JsonObject } from '../../json/values.js';
import { once } from '../engine/once.js';

// Ajv is slow to load and to compile, so each waits until a schema of its dialect is met.
const load = createRequire(import.meta.url);

const VOCABULARIES = ['core', 'applicator', 'validation', 'meta-data', 'content'];

const DRAFT_07 = once(() => compile(load('ajv/dist/refs/json-schema-draft-07.json')));
const DRAFT_2019 = once(() => compile(flattened('2019-09', [...VOCABULARIES, 'format'])));
const DRAFT_2020 = once(() =>
  compile(flattened('2020-12', [...VOCABULARIES, 'unevaluated', 'format-annotation'])),
);

/** The validator of the meta-schema that a `$schema` names. MCP's default dialect is 2020-12. */
export function validatorFor(dialect: unknown): ValidateFunction {
  if (typeof dialect !== 'string') return DRAFT_2020();
  if (dialect.includes('draft-0')) return DRAFT_07();
  return dialect.includes('2019-09') ? DRAFT_2019() : DRAFT_2020();
}

function compile(metaSchema: JsonObject): ValidateFunction {
  const { default: Validator }: { default: typeof Ajv } = load('ajv');
  const options = { meta: false, validateSchema: false, validateFormats: false, strict: false };
  return new Validator({ ...options, code: { optimize: false } }).compile(metaSchema);
}

/**
 * A dialect's vocabularies merged into one schema with plain references. It accepts the same schemas, and
 * takes one call a node where the published form takes eight.
 */
function flattened(dialect: string, vocabularies: readonly string[]): JsonObject {
  const parts: { properties?: JsonObject; $defs?: JsonObject }[] = [
    'schema',
    ...vocabularies.map((name) => `meta/${name}`),
  ].map((name) => load(`ajv/dist/refs/json-schema-${dialect}/${name}.json`));
  const merged = {
    type: ['object', 'boolean'],
    properties: Object.assign({}, ...parts.map(({ properties }) => properties)),
    $defs: Object.assign({}, ...parts.map(({ $defs }) => $defs)),
  };
  return JSON.parse(JSON.stringify(merged), (_key, node: unknown) => {
    if (!isObject(node)) return node;
    if (typeof (node.$dynamicRef ?? node.$recursiveRef) === 'string') return { $ref: '#' };
    return typeof node.$ref === 'string' ? { ...node, $ref: node.$ref.slice(node.$ref.indexOf('#')) } : node;
  });
}
