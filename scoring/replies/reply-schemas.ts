// The specification's schemas for the replies that we read, as the official clients apply them. A client refuses
// a wrong type in a field that it knows even where the agreed revision is older than the field.
import { z } from 'zod';

const text = z.string().optional();
const flag = z.boolean().optional();
const anyObject = z.object({});

const icon = z.object({
  src: z.string(),
  mimeType: text,
  sizes: z.array(z.string()).optional(),
  theme: z.enum(['light', 'dark']).optional(),
});

const named = z.object({ name: z.string(), title: text, description: text, icons: z.array(icon).optional() });
const item = named.extend({ _meta: anyObject.optional() });

const hints = z.object({
  title: text,
  readOnlyHint: flag,
  destructiveHint: flag,
  idempotentHint: flag,
  openWorldHint: flag,
});

const objectSchema = z.object({
  type: z.literal('object'),
  properties: anyObject.optional(),
  required: z.array(z.string()).optional(),
});

const content = item.extend({
  mimeType: text,
  annotations: z
    .object({
      audience: z.array(z.enum(['user', 'assistant'])).optional(),
      priority: z.number().min(0).max(1).optional(),
      lastModified: z.iso.datetime({ offset: true }).optional(),
    })
    .optional(),
});

const ITEMS_OF_BOTH_ERAS = {
  prompts: item.extend({
    arguments: z.array(z.object({ name: z.string(), description: text, required: flag })).optional(),
  }),
  resources: content.extend({ uri: z.string(), size: z.number().optional() }),
  resourceTemplates: content.extend({ uriTemplate: z.string() }),
};

export const REPLY_SCHEMAS = {
  legacy: {
    ...ITEMS_OF_BOTH_ERAS,
    page: z.object({ nextCursor: text }),
    tools: item.extend({
      inputSchema: objectSchema,
      outputSchema: objectSchema.optional(),
      annotations: hints.optional(),
      execution: z
        .object({ taskSupport: z.enum(['required', 'optional', 'forbidden']).optional() })
        .optional(),
    }),
  },
  modern: {
    ...ITEMS_OF_BOTH_ERAS,
    page: z.object({
      resultType: z.literal('complete'),
      ttlMs: z.int().min(0),
      cacheScope: z.enum(['public', 'private']),
      nextCursor: text,
    }),
    tools: item.extend({
      inputSchema: z.object({ $schema: text, type: z.literal('object') }),
      outputSchema: z.object({ $schema: text }).optional(),
      annotations: hints.optional(),
    }),
  },
};

const changing = z.object({ listChanged: flag });

export const INITIALIZE_SCHEMA = z.object({
  serverInfo: named.extend({ version: z.string(), websiteUrl: text }),
  capabilities: z.object({
    tools: changing.optional(),
    prompts: changing.optional(),
    resources: changing.extend({ subscribe: flag }).optional(),
  }),
});
