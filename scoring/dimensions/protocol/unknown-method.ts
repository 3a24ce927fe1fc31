import { defineDimension } from '../../engine/define-dimension.js';
import { METHOD_NOT_FOUND } from '../../observation/read-list.js';
import { evidenceOf } from '../reaction.js';
import { NO_REPLIES } from '../zero-points.js';

const FIX = `Answer an unknown method with the JSON-RPC error ${METHOD_NOT_FOUND}.`;

export const unknownMethod = defineDimension({
  id: 'unknown_method',
  title: 'Unknown method',
  checks:
    'A method that does not exist is refused as such, which is how clients find out what a server supports.',
  basis: 'JSON-RPC 2.0, section 5.1.',
  reads: ['unknownMethod'],
  claim: 'always',
  ...NO_REPLIES,
  outcomes: {
    method_not_found: { points: 4, means: `The error ${METHOD_NOT_FOUND}.` },
    other_error: { points: 2, means: 'A JSON-RPC error with another code.', fix: FIX },
    no_error: { points: 0, means: 'A result, or a reply that is not JSON-RPC.', fix: FIX },
  },
  judge({ unknownMethod: reaction }) {
    const evidence = evidenceOf(reaction);
    if (reaction.kind !== 'rpc_error') return { outcome: 'no_error', evidence };
    return { outcome: reaction.rpcCode === METHOD_NOT_FOUND ? 'method_not_found' : 'other_error', evidence };
  },
});
