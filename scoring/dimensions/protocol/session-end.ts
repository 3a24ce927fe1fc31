import { defineDimension } from '../../engine/define-dimension.js';
import { evidenceOf, isRefusal } from '../reaction.js';
import { NO_REPLIES } from '../zero-points.js';

const NOT_FOUND = 404;
const FIX = `Forget a session once DELETE has ended it, and answer its id with ${NOT_FOUND}; or answer DELETE with 405.`;

export const sessionEnd = defineDimension({
  id: 'session_end',
  title: 'End of a session',
  checks: 'A session that the server agreed to end can no longer be used.',
  basis: `MCP, Transports, Session management: an ended session MUST get ${NOT_FOUND}. A server MAY refuse DELETE.`,
  reads: ['endedSession'],
  claim: 'sessions',
  ...NO_REPLIES,
  outcomes: {
    ended: { points: 4, means: `Refused with ${NOT_FOUND}.` },
    delete_declined: { points: 4, means: 'The server does not let clients end a session.' },
    refused_otherwise: {
      points: 3,
      means: 'Refused in another way, so clients do not start anew.',
      fix: FIX,
    },
    outlives_delete: { points: 0, means: 'Still served, or the server failed on it.', fix: FIX },
  },
  judge({ endedSession: { afterwards } }) {
    if (!afterwards) return { outcome: 'delete_declined' };
    const evidence = evidenceOf(afterwards);
    if (afterwards.httpStatus === NOT_FOUND) return { outcome: 'ended', evidence };
    return { outcome: isRefusal(afterwards) ? 'refused_otherwise' : 'outlives_delete', evidence };
  },
});
