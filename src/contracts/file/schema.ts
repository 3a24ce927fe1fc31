import { z } from 'zod';
import type { JsonObject } from '../../../json/values.js';

/** The tier of a caller without credentials. It exists whether or not a file defines it. */
export const NO_TIER = 'none';
export const MAX_CONCURRENCY = 256;
export const MAX_SECONDS = 600;
const JSON_TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'] as const;

/** What a function in a contracts module is given. */
export interface CheckContext {
  /** What the tool returned: its structured content, else the JSON in its text, else the text. */
  readonly value: unknown;
  readonly arguments: JsonObject;
  /** What steps have saved, and `unique`. */
  readonly saved: JsonObject;
  /** Calls a tool and gives what it returned. Rejects if the tool fails. */
  call(tool: string, args?: JsonObject, options?: { readonly tier?: string }): Promise<unknown>;
}

/** Passes by returning `true` or nothing. Fails by returning `false` or throwing. */
export type Check = (context: CheckContext) => boolean | void | Promise<boolean> | Promise<void>;

const text = z.string().min(1, 'must not be empty');
const name = z.string().regex(/^[A-Za-z_][\w-]*$/, 'must be a name of letters, digits, _ and -');
const path = text.describe('A path into the result: a.b, items[0].id, items[].id for every item, or $.');
const check = z
  .custom<Check>((value) => typeof value === 'function', 'must be a function, which only a module can hold')
  .meta({ description: 'A function. Only in a module.', not: {} });

const DURATION = 'must be a duration such as 500ms, 2s or 1m';
const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000 };
const duration = z
  .union([z.number(), z.string().regex(/^\d+(\.\d+)? ?(ms|s|m)$/, DURATION)], DURATION)
  .transform((given) => {
    const unit = /[a-z]+$/.exec(String(given))?.[0] ?? 's';
    return Math.round(Number.parseFloat(String(given)) * (UNIT_MS[unit] ?? 1000));
  })
  .refine(
    (ms) => ms >= 1 && ms <= MAX_SECONDS * 1000,
    `must be from 1ms to ${MAX_SECONDS}s; a bare number is seconds`,
  )
  .describe('A duration such as 500ms, 2s or 1m, or a number of seconds.');

const headers = z.record(
  z
    .string()
    .regex(/^[!#$%&'*+.^`|~\w-]+$/, 'is not the name of a header')
    .refine(
      (header) => !/^(connection|content-length|expect|keep-alive|transfer-encoding|upgrade)$/i.test(header),
      'is set by the connection itself',
    ),
  z
    .string()
    .trim()
    .regex(/^[\t\x20-\x7E\x80-\xFF]*$/, 'holds a character that HTTP cannot carry'),
);

const credentials = {
  headers: headers.optional().describe("Sent to the URL's origin alone."),
  cert: text.optional().describe('A client certificate, in a PEM file.'),
  key: text.optional().describe("Its private key, unless the certificate's file holds it."),
  ca: text.optional().describe('The authorities to trust, in a PEM file.'),
  oauth: z
    .strictObject({ clientId: text, clientSecret: text, scope: text.optional(), issuer: text.optional() })
    .optional()
    .describe('A client for the client-credentials grant.'),
  env: z.record(text, z.string()).optional().describe('Variables for a command.'),
};

const address = {
  url: text.optional(),
  transport: z.enum(['streamable-http', 'sse']).optional().describe('What to try first.'),
  command: text.optional().describe('Starts a stdio server, in the folder of this file.'),
  args: z.array(z.string()).optional(),
  cwd: text.optional(),
};
const oneOf = (...keys: string[]) => ({ oneOf: keys.map((key) => ({ required: [key] })) });

const tier = z.strictObject({
  ...credentials,
  login: z.boolean().optional().describe('Use the token that `assay login` stored.'),
  includes: z.array(name).optional().describe('Tiers whose tools this one may call too.'),
});
const tiers = z.record(name, tier).describe('A set of credentials for each kind of caller.');

const typeName = z.enum(JSON_TYPES);
const TYPE = `must be one of ${JSON_TYPES.join(', ')} ("null" in quotes), or a list of them`;
const fields = z.record(z.string(), z.unknown());
const someFields = fields.refine((given) => Object.keys(given).length > 0, 'must name a field');
const pattern = z.union(
  [text, z.number(), someFields],
  'must be some fields of an item, or a text or number',
);
const MATCHING = 'Give some of its fields, where 7 equals "7", or a text or number to find as a whole word.';

const expectation = z
  .strictObject({
    status: z
      .enum(['success', 'error'])
      .optional()
      .describe(
        'An error also needs `message`, `keys` or `values`. Other expectations but `gone` imply success.',
      ),
    message: text.optional().describe("A part of the error's message, in any letter case."),
    code: z.int().optional().describe("The error's JSON-RPC code or HTTP status."),
    keys: z.array(path).optional().describe('Paths that must be there.'),
    types: z
      .record(path, z.union([typeName, z.array(typeName).min(1)], TYPE))
      .optional()
      .describe('Paths and their JSON types. A list allows any of its types.'),
    values: z.record(path, z.unknown()).optional().describe('Paths and the values that they must equal.'),
    text: text.optional().describe("A part of the result's text."),
    in: path.optional().describe('Where `contains`, `lacks` and `gone` look. Default: everywhere.'),
    contains: pattern.optional().describe(`Some item must match this. ${MATCHING}`),
    lacks: pattern.optional().describe(`No item may match this. ${MATCHING}`),
    gone: z
      .union([z.literal(true), pattern], 'must be true, or some fields of the deleted item')
      .optional()
      .describe(
        'Not found, or marked deleted: the result itself (true), or the item that matches. An error counts only if it says that the item is not found, or has `message`.',
      ),
    marked: someFields
      .optional()
      .describe(
        'The fields that mark an item deleted, in place of the usual ones: a true deleted, removed or deleted_at, a status or state of deleted, and a false found or exists.',
      ),
    errorInside: z
      .boolean()
      .optional()
      .describe('true: a success may look like an error, as the record of a failed job does.'),
    outputSchema: z
      .boolean()
      .optional()
      .describe("Hold the result to the tool's output schema. Default: unless keys or types are given."),
    check: check.optional(),
  })
  .meta({ id: 'expectation' });

const tierName = name
  .optional()
  .describe(
    `A key of \`tiers\`, or ${NO_TIER}, which inherits from \`server\` only \`ca\` and the variables that no tier sets.`,
  );
const call = z.strictObject({
  tool: text,
  arguments: fields.optional(),
  tier: tierName,
  timeout: duration.optional(),
  expect: expectation.optional(),
  eventually: duration.optional().describe('Call again until `expect` holds, for this long.'),
  every: duration.optional().describe('The pause between tries. Default: 100ms.'),
});

const sideEffect = call
  .extend({ tool: text.optional(), check: check.optional() })
  .meta({ id: 'sideEffect', ...oneOf('tool', 'check') });

const event = call
  .pick({ arguments: true, tier: true, timeout: true, every: true })
  .extend({
    tool: text.optional(),
    url: text
      .optional()
      .describe('Polled with GET, in place of a tool. It may give JSON, JSON lines or text.'),
    headers: headers
      .optional()
      .describe("Default: the tier's credentials, if the URL is on the server's origin."),
    in: path.optional(),
    match: pattern.describe('Some fields of the event.'),
    within: duration.optional().describe('The budget. Default: 5s.'),
    allowEarlier: z.boolean().optional().describe('Count an event that was there before the call.'),
  })
  .meta({ id: 'event', ...oneOf('tool', 'url') });

const step = call.extend({
  name: text.optional(),
  save: z.record(name, path).optional().describe('Names for parts of the result, used as {{name}}.'),
  sideEffects: z.array(sideEffect).optional(),
  events: z.array(event).optional(),
  wrongTiers: z.boolean().optional().describe('false: do not try this call with other credentials.'),
});

const contract = step
  .extend({
    tool: text.optional(),
    steps: z
      .array(step.meta({ id: 'step' }))
      .min(1, 'must hold a step')
      .optional(),
    cleanup: z
      .array(call.meta({ id: 'call' }))
      .optional()
      .describe('Calls that run at the end, whatever happened.'),
    skip: z
      .string('must be the reason, as text')
      .trim()
      .min(1, 'must give the reason')
      .optional()
      .describe('Why this contract is not run.'),
    group: text.optional().describe('Contracts of one group run one after another, in order.'),
    parity: z
      .boolean()
      .optional()
      .describe('Repeat the call on the second deployment. Default: if it is a read.'),
  })
  .meta(oneOf('tool', 'steps'));

const operation = text.describe('An operationId, or a method and path such as "GET /notes/{id}".');
const mapping = z.strictObject({
  operation,
  rename: z
    .record(text, text)
    .optional()
    .describe("The route's name for each parameter that the tool renames."),
  ignore: z.array(text).optional().describe('Parameters that are meant to differ.'),
  output: z
    .boolean()
    .optional()
    .describe("Also compare the output schema with the route's first 2xx response."),
});

export const contractsSchema = z.strictObject({
  $schema: z.string().optional(),
  server: z.strictObject({ ...address, ...credentials }).meta(oneOf('url', 'command')),
  tiers: tiers.optional(),
  defaults: z
    .strictObject({ tier: tierName, timeout: duration.optional() })
    .optional()
    .describe('For every call that sets none.'),
  concurrency: z.int().min(1).max(MAX_CONCURRENCY).optional().describe('How many contracts run at a time.'),
  refusals: z.array(text).optional().describe('Further words by which this server turns a caller away.'),
  openapi: z
    .strictObject({
      document: text.describe(
        'A file or URL, in OpenAPI 3 or Swagger 2. `$ref` is followed into other files, or URLs of the same origin.',
      ),
      operations: z.record(text, z.union([operation, mapping], 'must be an operation, or {operation: …}')),
    })
    .optional(),
  parity: z
    .strictObject({
      ...address,
      ...credentials,
      tiers: tiers.optional(),
      ignore: z.array(path).optional().describe('Paths that are meant to differ.'),
    })
    .meta({ description: 'A second deployment, with credentials of its own.', ...oneOf('url', 'command') })
    .optional(),
  contracts: z.array(contract).nullish(),
});

/** A contracts file as it is written. */
export type ContractsInput = z.input<typeof contractsSchema>;
/** The same once read: variables are filled in, and durations are milliseconds. */
export type ContractsFile = z.output<typeof contractsSchema>;
export type ContractServer = ContractsFile['server'];
export type Tier = z.output<typeof tier>;
export type Contract = z.output<typeof contract>;
export type ContractStep = z.output<typeof step>;
export type Call = z.output<typeof call>;
export type SideEffect = z.output<typeof sideEffect>;
export type ExpectedEvent = z.output<typeof event>;
export type Expectation = z.output<typeof expectation>;
export type TextPattern = z.output<typeof pattern>;
export type Mapping = z.output<typeof mapping>;
export type TypeName = z.output<typeof typeName>;

/** The content of `schemas/contracts.schema.json`. Draft 7 is the one that every editor reads. */
export function contractsJsonSchema(): JsonObject {
  const schema = z.toJSONSchema(contractsSchema, { io: 'input', target: 'draft-7', unrepresentable: 'any' });
  return { title: 'Contracts for assay test', ...schema };
}
