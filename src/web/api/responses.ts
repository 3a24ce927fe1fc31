import { z } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import { PROBLEM_TYPE } from '../http/problem.js';
import { problemSchema } from './schemas.js';

const RETRY_AFTER = z.object({ 'Retry-After': z.int().describe('Seconds to wait.') });

export function problemResponse(description: string) {
  return { description, content: { [PROBLEM_TYPE]: { schema: problemSchema } } };
}

export const NOT_FOUND = { 404: problemResponse('No server has that name.') };

export const FAILURES = {
  400: problemResponse('The request is not valid; `detail` says why.'),
  429: { ...problemResponse('The rate limit is spent.'), headers: RETRY_AFTER },
  503: { ...problemResponse('The database is not answering.'), headers: RETRY_AFTER },
};

/** The responses of a GET that gives `type`. */
export function responsesOf<Type extends string, Schema extends z.ZodType>(
  description: string,
  type: Type,
  schema: Schema,
) {
  const content = { [type]: { schema } } as Record<Type, { schema: Schema }>;
  return {
    200: { description, content, headers: z.object({ ETag: z.string() }) },
    304: { description: 'It still has the ETag in `If-None-Match`.' },
    ...FAILURES,
  };
}

export function jsonResponses<Schema extends z.ZodType>(description: string, schema: Schema) {
  return responsesOf(description, 'application/json', schema);
}

export function unknownServer(name: string): HTTPException {
  return new HTTPException(404, { message: `there is no server named ${name}` });
}
