import type { JsonObject } from '../../json/values.js';
import { clip } from '../quote.js';
import { isPlainSchema } from './is-plain-schema.js';
import { validatorFor } from './meta-schemas.js';
import { referenceDefect } from './reference-defect.js';

const MAX_POINTER_LENGTH = 120;
const LEADS = { dangling: 'leads to nothing in it', endless: 'leads into an endless loop' };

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
