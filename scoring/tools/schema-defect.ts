import { createRequire } from 'node:module';
import type { Ajv, SchemaValidateFunction, ValidateFunction } from 'ajv';
import type { JsonObject } from '../../json/values.js';
import { canonicalJson } from '../digest.js';
import { once } from '../engine/once.js';
import { clip } from '../quote.js';
import { isPlainSchema } from './is-plain-schema.js';
import { referenceDefect } from './reference-defect.js';

const MAX_POINTER_LENGTH = 120;
const LEADS = { dangling: 'leads to nothing in it', endless: 'leads into an endless loop' };

// Ajv is slow to load and to compile, so each waits until a schema of its dialect is met.
const DRAFT_04 = once(() => metaSchemaOf('ajv-draft-04', 'http://json-schema.org/draft-04/schema'));
const DRAFT_07 = once(() => metaSchemaOf('ajv', 'http://json-schema.org/draft-07/schema'));
const DRAFT_2019 = once(() =>
  metaSchemaOf('ajv/dist/2019.js', 'https://json-schema.org/draft/2019-09/schema'),
);
const DRAFT_2020 = once(() =>
  metaSchemaOf('ajv/dist/2020.js', 'https://json-schema.org/draft/2020-12/schema'),
);

/** The first reason why a schema is not valid in its dialect. It is checked as data, never compiled. */
export function schemaDefect(schema: JsonObject, key: string): string | undefined {
  if (isPlainSchema(schema)) return undefined;
  const validate = validatorFor(schema.$schema);
  if (!validate(schema)) {
    const [error] = validate.errors ?? [];
    return `${key}${clip(error?.instancePath ?? '', MAX_POINTER_LENGTH)} ${error?.message ?? 'is not valid'}`;
  }
  const defect = referenceDefect(schema);
  return defect && `${key} has a $ref that ${LEADS[defect.kind]}: ${clip(defect.ref, MAX_POINTER_LENGTH)}`;
}

/** The validator of the meta-schema that a `$schema` names. MCP's default dialect is 2020-12. */
export function validatorFor(dialect: unknown): ValidateFunction {
  if (typeof dialect !== 'string') return DRAFT_2020();
  if (dialect.includes('draft-04')) return DRAFT_04();
  if (dialect.includes('draft-0')) return DRAFT_07();
  return dialect.includes('2019-09') ? DRAFT_2019() : DRAFT_2020();
}

function metaSchemaOf(module: string, id: string): ValidateFunction {
  const { default: Validator }: { default: typeof Ajv } = createRequire(import.meta.url)(module);
  return new Validator({ validateSchema: false, validateFormats: false, strict: false })
    .removeKeyword('uniqueItems')
    .addKeyword({ keyword: 'uniqueItems', type: 'array', validate: hasUniqueItems })
    .compile({ $ref: id });
}

/** Ajv's own check compares every pair, which takes minutes on a long `enum` of objects. */
const hasUniqueItems: SchemaValidateFunction = (required: boolean, items: unknown[]) => {
  hasUniqueItems.errors = [{ keyword: 'uniqueItems', message: 'must NOT have duplicate items' }];
  return !required || new Set(items.map((item) => canonicalJson(item))).size === items.length;
};
