import { defineDimension } from '../../engine/define-dimension.js';
import { evidenceOf, isClientError, isServerError } from '../reaction.js';
import { NO_REPLIES } from '../zero-points.js';

const NOT_FOUND = 404;
const FIX = `Refuse a session id that you did not issue, best with ${NOT_FOUND}, so that clients start a new session.`;

export const sessions = defineDimension({
  id: 'sessions',
  title: 'Sessions',
  checks: 'A session id that the server did not issue is refused.',
  basis: `MCP, Transports, Session management: it sets ${NOT_FOUND} for an ended session, and no status for one that never began.`,
  reads: ['unknownSession'],
  claim: 'sessions',
  ...NO_REPLIES,
  outcomes: {
    not_found: { points: 4, means: `Refused with ${NOT_FOUND}.` },
    refused_otherwise: { points: 4, means: 'Refused in another way.' },
    not_refused: { points: 0, means: 'Served, or the server failed on it.', fix: FIX },
  },
  judge({ unknownSession: reaction }) {
    const evidence = evidenceOf(reaction);
    if (reaction.httpStatus === NOT_FOUND) return { outcome: 'not_found', evidence };
    const refused = isClientError(reaction) || (reaction.kind === 'rpc_error' && !isServerError(reaction));
    return { outcome: refused ? 'refused_otherwise' : 'not_refused', evidence };
  },
});
