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
  basis: 'JSON-RPC 2.0, section 5.1; MCP 2026-07-28, Transports: its HTTP status is 404.',
  reads: ['unknownMethod', 'handshake'],
  claim: 'always',
  ...NO_REPLIES,
  outcomes: {
    method_not_found: { points: 4, means: `The error ${METHOD_NOT_FOUND}.` },
    wrong_status: {
      points: 3,
      means: 'That error, but on 2026-07-28 without HTTP 404.',
      fix: 'Send the error for an unknown method with HTTP 404.',
    },
    other_error: { points: 2, means: 'A JSON-RPC error with another code.', fix: FIX },
    no_error: { points: 0, means: 'A result, or a reply that is not JSON-RPC.', fix: FIX },
  },
  judge({ unknownMethod: reaction, handshake }) {
    const evidence = evidenceOf(reaction);
    if (reaction.kind !== 'rpc_error') return { outcome: 'no_error', evidence };
    if (reaction.rpcCode !== METHOD_NOT_FOUND) return { outcome: 'other_error', evidence };
    const lacksStatus = handshake.era === 'modern' && (reaction.httpStatus ?? 404) !== 404;
    return { outcome: lacksStatus ? 'wrong_status' : 'method_not_found', evidence };
  },
});
