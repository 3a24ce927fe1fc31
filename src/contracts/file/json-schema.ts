import { z } from 'zod';
import type { JsonObject } from '../../../json/values.js';
import { contractsSchema } from './schema.js';

/** The content of `schemas/contracts.schema.json`. Draft 7 is the one that every editor reads. */
export function contractsJsonSchema(): JsonObject {
  const schema = z.toJSONSchema(contractsSchema, { io: 'input', target: 'draft-7', unrepresentable: 'any' });
  return { title: 'Contracts for assay test', ...schema };
}
