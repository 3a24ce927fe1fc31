import { defineDimension } from '../../engine/define-dimension.js';
import { evidenceOf } from '../reaction.js';
import { NO_REPLIES } from '../zero-points.js';

const NOT_FOUND_CODES: readonly unknown[] = [-32002, -32602];
const FIX =
  'Answer the read of an unknown resource with the JSON-RPC error -32602, or -32002 before 2026-07-28.';

export const missingResource = defineDimension({
  id: 'missing_resource',
  title: 'Missing resource',
  checks: 'Reading a resource that does not exist gives an error that says so.',
  basis: 'MCP, Resources, Error handling. The revisions differ in the code, and clients accept both.',
  reads: ['missingResource'],
  claim: 'resources',
  ...NO_REPLIES,
  outcomes: {
    not_found: { points: 4, means: `The error ${NOT_FOUND_CODES.join(' or ')}.` },
    other_error: { points: 3, means: 'A JSON-RPC error with another code.', fix: FIX },
    no_error: { points: 0, means: 'A result, or a reply that is not JSON-RPC.', fix: FIX },
  },
  judge({ missingResource: reaction }) {
    const evidence = evidenceOf(reaction);
    if (reaction.kind !== 'rpc_error') return { outcome: 'no_error', evidence };
    return { outcome: NOT_FOUND_CODES.includes(reaction.rpcCode) ? 'not_found' : 'other_error', evidence };
  },
});
