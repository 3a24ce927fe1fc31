import { z } from 'zod';
import { CAPABILITIES } from '../../../classifier/types.js';
import { LEVELS } from '../../../scoring/diff/change.js';

/** The capabilities, and the two other labels that a team may rule out. */
const FORBIDDABLE = [...CAPABILITIES, 'destructive', 'poisoned'] as const;
export type Forbiddable = (typeof FORBIDDABLE)[number];

/** The keys from which an exception may free a server, or one of its tools. */
const WAIVABLE_KEYS = [
  'allowServers',
  'requirePinned',
  'readOnly',
  'allowTools',
  'denyTools',
  'arguments',
  'paths',
  'results',
] as const;
export type WaivableKey = (typeof WAIVABLE_KEYS)[number];

const patterns = z.array(z.string().min(1));
const resultAction = z.enum(['allow', 'warn', 'block']);

const resultsSchema = z.strictObject({
  secrets: z.enum(['allow', 'warn', 'redact', 'block']).optional().describe('A credential in a result.'),
  orders: resultAction.optional().describe('Text in a result that gives the model orders.'),
  empty: resultAction.optional().describe('A read that returns no content.'),
});

const exceptionSchema = z.strictObject({
  server: z.string().min(1).describe("The server's name in the lock file."),
  tool: z.string().min(1).optional().describe('One tool. Without it, every tool of the server.'),
  allow: z
    .array(z.enum([...FORBIDDABLE, 'low_score', ...WAIVABLE_KEYS]))
    .min(1)
    .describe('The forbidden capabilities to let through, the keys to waive, or low_score for minScore.'),
  reason: z.string('a reason is required').regex(/\S/, 'a reason is required').describe('Why it is needed.'),
  expires: z.iso
    .date('expected a date such as 2030-01-31')
    .describe('The last day on which it holds, in UTC.'),
});

export const policySchema = z
  .strictObject({
    $schema: z.string().optional(),
    failOn: z
      .enum(LEVELS)
      .exclude(['none'])
      .optional()
      .describe('The least level of change that fails `verify` and that the proxy refuses.'),
    minScore: z.number().min(0).max(100).optional().describe('The least score that a server must have.'),
    forbiddenCapabilities: z.array(z.enum(FORBIDDABLE)).default([]).describe('What no tool may have.'),
    allowServers: patterns.optional().describe('The only URLs, packages and commands that may be used.'),
    requirePinned: z.boolean().optional().describe('A package must be named with an exact version.'),
    readOnly: z.boolean().optional().describe('Only tools that are known to read may be used.'),
    allowTools: patterns.optional().describe('The only tools that may be used, as TOOL or SERVER/TOOL.'),
    denyTools: patterns.optional().describe('Tools that may not be used, as TOOL or SERVER/TOOL.'),
    arguments: z
      .record(z.string().min(1), z.record(z.string(), z.unknown()))
      .optional()
      .describe("For each tool, a JSON Schema that a call's arguments must also meet."),
    paths: z
      .record(z.string().min(1), z.record(z.string().min(1), z.array(z.string().min(1)).min(1)))
      .optional()
      .describe('For each tool, the arguments that must be a path under one of these folders.'),
    results: resultsSchema.optional().describe('What the proxy does about what a server returns.'),
    exceptions: z.array(exceptionSchema).default([]),
  })
  .meta({
    title: 'assay policy',
    description: 'What `assay check`, `assay verify` and `assay proxy` hold servers to.',
  });

export type PolicyException = z.infer<typeof exceptionSchema>;
export type Policy = z.infer<typeof policySchema>;

export const EMPTY_POLICY: Policy = { forbiddenCapabilities: [], exceptions: [] };

/** What `schemas/policy.schema.json` holds. */
export function policyJsonSchema(): unknown {
  return z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' });
}
