import { z } from 'zod';
import { CAPABILITIES } from '../../../classifier/types.js';
import { LEVELS } from '../../../scoring/diff/change.js';

/** The capabilities, and the two other labels that a team may rule out. */
const FORBIDDABLE = [...CAPABILITIES, 'destructive', 'poisoned'] as const;
export type Forbiddable = (typeof FORBIDDABLE)[number];

const exceptionSchema = z.strictObject({
  server: z.string().min(1).describe("The server's name in the lock file."),
  tool: z.string().min(1).optional().describe('One tool. Without it, every tool of the server.'),
  allow: z
    .array(z.enum([...FORBIDDABLE, 'low_score']))
    .min(1)
    .describe('The forbidden capabilities to let through, or low_score to waive minScore.'),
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
    exceptions: z.array(exceptionSchema).default([]),
  })
  .meta({ title: 'assay policy', description: 'What `assay verify` and `assay proxy` hold servers to.' });

export type PolicyException = z.infer<typeof exceptionSchema>;
export type Policy = z.infer<typeof policySchema>;

export const EMPTY_POLICY: Policy = { forbiddenCapabilities: [], exceptions: [] };

/** What `schemas/policy.schema.json` holds. */
export function policyJsonSchema(): unknown {
  return z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' });
}
