import { z } from '@hono/zod-openapi';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../store/queries/index.js';
import { itemsOf } from '../http/invalid-request.js';
import { EXAMPLE_SERVER } from './examples.js';

export const MAX_VALUE_LENGTH = 2048;
const MAX_LIST_LENGTH = 50;

/** An optional parameter. A blank value, as a form sends, counts as absent and not as zero. */
export function optional<Schema extends z.ZodType>(schema: Schema, description: string) {
  return z
    .preprocess((value) => (isBlank(value) ? undefined : value), schema.optional())
    .optional()
    .describe(description);
}

/** Given many times, or once with commas. */
export function listOf<Item extends z.ZodType>(item: Item, description: string) {
  return z.preprocess(itemsOf, z.array(item).max(MAX_LIST_LENGTH)).optional().describe(description);
}

/** An object that refuses unknown keys and lists the known ones, so a misspelt filter is an error. */
export function exactly<Shape extends z.ZodRawShape>(shape: Shape) {
  const known = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `${issue.keys[0]?.slice(0, 80)} is not one of ${known}`
        : undefined,
  });
}

/** A number in a range. Whatever is wrong with a value, the message gives the whole range. */
export function numberFrom(min: number, max: number, kind: 'number' | 'whole number' = 'number') {
  const error = `must be a ${kind} from ${min} to ${max}`;
  const number = z.coerce.number({ error });
  return (kind === 'number' ? number : number.int({ error })).min(min, { error }).max(max, { error });
}

export const textParameter = z.string().max(MAX_VALUE_LENGTH);

export function pageParameters(defaultSize = DEFAULT_PAGE_SIZE) {
  return {
    limit: optional(numberFrom(1, MAX_PAGE_SIZE, 'whole number'), `Items a page; ${defaultSize} by default.`),
    cursor: optional(
      textParameter,
      'The `nextCursor` of the page before. Keep the other parameters as they were.',
    ),
  };
}

export const nameParameter = z.object({
  name: z.string().openapi({
    description: "The server's name in its registry. Its `/` may be raw or `%2F`.",
    example: EXAMPLE_SERVER.name,
  }),
});

function isBlank(value: unknown): boolean {
  return typeof value === 'string' && value.trim() === '';
}
