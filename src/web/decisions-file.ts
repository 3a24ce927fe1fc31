import { z } from 'zod';
import { checkFile, refuseMistakes } from '../common/files/file-mistakes.js';
import { parseFile } from '../common/files/parse-file.js';
import { readText, sourceName } from '../common/files/read-text.js';

const namedSchema = z.strictObject({
  name: z.string().trim().min(1, 'is empty').describe("The server's exact name."),
  reason: z.string().trim().min(1, 'a reason is required, since it is shown'),
});

const decisionsSchema = z
  .strictObject({
    $schema: z.string().optional(),
    allow: z.array(namedSchema).optional().describe('Offered even if they fail the filter.'),
    deny: z.array(namedSchema).optional().describe('Never offered.'),
    onlyAllowed: z.boolean().optional().describe('Offer no server that `allow` does not name.'),
  })
  .meta({ title: 'What an mcp-assay sub-registry allows and denies' });

/** The servers that an operator allows or denies by name. */
export type RegistryDecisions = Omit<z.infer<typeof decisionsSchema>, '$schema'>;

export interface ServerDecision {
  readonly verdict: 'allowed' | 'denied';
  readonly reason: string;
}

/** What `schemas/decisions.schema.json` holds. */
export function decisionsJsonSchema(): unknown {
  return z.toJSONSchema(decisionsSchema, { io: 'input', target: 'draft-7' });
}

export async function readDecisions(path: string): Promise<RegistryDecisions> {
  const file = parseFile(await readText(path), sourceName(path));
  const decisions = checkFile(decisionsSchema, file);
  const seen = new Set<string>();
  for (const list of ['allow', 'deny'] as const) {
    for (const [index, { name }] of (decisions[list] ?? []).entries()) {
      if (seen.has(name)) refuseMistakes(file, [{ path: [list, index], problem: `${name} is named twice` }]);
      seen.add(name);
    }
  }
  return decisions;
}

/** Of two decisions on one server, the denial stands. */
export function decisionsByName({
  allow = [],
  deny = [],
}: RegistryDecisions = {}): Map<string, ServerDecision> {
  return new Map<string, ServerDecision>([
    ...allow.map(({ name, reason }) => [name, { verdict: 'allowed', reason }] as const),
    ...deny.map(({ name, reason }) => [name, { verdict: 'denied', reason }] as const),
  ]);
}
