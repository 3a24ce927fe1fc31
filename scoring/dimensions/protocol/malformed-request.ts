import { defineDimension } from '../../engine/define-dimension.js';
import { evidenceOf, isClientError, isServerError } from '../reaction.js';
import { NO_REPLIES } from '../zero-points.js';

const FIX = 'Answer a message that is not a valid request with the JSON-RPC error -32600.';

export const malformedRequest = defineDimension({
  id: 'malformed_request',
  title: 'Malformed request',
  checks: 'JSON that is not a valid request is refused, and the server does not fail on it.',
  basis: 'JSON-RPC 2.0, section 5.1; MCP, Transports: input that is not accepted gets an HTTP error status.',
  reads: ['malformedRequest'],
  claim: 'always',
  ...NO_REPLIES,
  outcomes: {
    refused: { points: 4, means: 'A JSON-RPC error, or a 4xx status.' },
    skipped_line: { points: 4, means: 'On stdio the line is passed over, as the official SDKs do.' },
    ignored: { points: 2, means: 'No answer that says it was refused.', fix: FIX },
    served: { points: 1, means: 'It was served as if it were valid.', fix: FIX },
    server_error: { points: 0, means: 'A 5xx status.', fix: FIX },
  },
  judge({ malformedRequest: reaction }) {
    const evidence = evidenceOf(reaction);
    if (isServerError(reaction)) return { outcome: 'server_error', evidence };
    if (reaction.kind === 'rpc_error') return { outcome: 'refused', evidence };
    if (reaction.kind !== 'not_json_rpc') return { outcome: 'served', evidence };
    if (reaction.httpStatus === undefined) return { outcome: 'skipped_line', evidence };
    return { outcome: isClientError(reaction) ? 'refused' : 'ignored', evidence };
  },
});
