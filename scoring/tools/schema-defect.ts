import { createRequire } from 'node:module';
import type { Ajv, ValidateFunction } from 'ajv';
import { type JsonObject, valueAt } from '../../classifier/json.js';
import { type Parameter, SchemaWalker } from '../../classifier/schema-walker.js';
import { once } from '../engine/once.js';
import { clip } from '../quote.js';

// Ajv takes longer to load than the rest of scoring, so only a dialect that is met is loaded.
const DRAFT_07 = metaSchema('ajv', 'http://json-schema.org/draft-07/schema');
const DRAFT_2019 = metaSchema('ajv/dist/2019.js', 'https://json-schema.org/draft/2019-09/schema');
const DRAFT_2020 = metaSchema('ajv/dist/2020.js', 'https://json-schema.org/draft/2020-12/schema');

const MAX_POINTER_LENGTH = 120;

/** The first reason why a schema is not valid in its dialect. It is checked as data, never compiled. */
export function schemaDefect(
  schema: JsonObject,
  key: string,
  parameters: readonly Parameter[] = new SchemaWalker(schema).parameters(),
): string | undefined {
  const validate = validatorFor(schema.$schema);
  if (!validate(schema)) {
    const [error] = validate.errors ?? [];
    return `${key}${clip(error?.instancePath ?? '', MAX_POINTER_LENGTH)} ${error?.message ?? 'is not valid'}`;
  }
  const walker = new SchemaWalker(schema);
  const holders = [walker.partsOf(), ...parameters.map(({ parts }) => parts)];
  for (const parts of holders) {
    for (const part of [...parts, ...walker.elementsOf(parts)]) {
      const { $ref } = part.schema;
      if (typeof $ref !== 'string' || leadsSomewhere(schema, $ref)) continue;
      return `${key} has a $ref that leads to nothing in it: ${clip($ref, MAX_POINTER_LENGTH)}`;
    }
  }
  return undefined;
}

function validatorFor(dialect: unknown): ValidateFunction {
  if (typeof dialect !== 'string') return DRAFT_2020();
  if (dialect.includes('draft-0')) return DRAFT_07();
  return dialect.includes('2019-09') ? DRAFT_2019() : DRAFT_2020();
}

function metaSchema(module: string, id: string): () => ValidateFunction {
  return once(() => {
    const { default: Validator }: { default: typeof Ajv } = createRequire(import.meta.url)(module);
    const validate = new Validator({ validateFormats: false, code: { optimize: false } }).getSchema(id);
    if (!validate) throw new Error(`Ajv has no meta-schema ${id}`);
    return validate;
  });
}

function leadsSomewhere(root: JsonObject, ref: string): boolean {
  // Anchors and embedded ids are not resolved, so they get the benefit of the doubt.
  if (!ref.startsWith('#/')) return ref.startsWith('#') || JSON.stringify(root).includes('"$id"');
  try {
    return valueAt(root, decodeURIComponent(ref.slice(1))) !== undefined;
  } catch {
    return false;
  }
}
