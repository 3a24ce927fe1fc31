import { defineDimension } from '../../engine/define-dimension.js';
import { evidenceOf, isClientError } from '../reaction.js';
import { NO_REPLIES } from '../zero-points.js';

const FORBIDDEN = 403;
const FIX = `Answer a request whose Origin is not one that you allow with ${FORBIDDEN}.`;

export const originCheck = defineDimension({
  id: 'origin_check',
  title: 'Origin check',
  checks: 'A request from a foreign web origin is refused.',
  basis: `MCP, Transports, Security: servers MUST validate Origin, and answer an invalid one with ${FORBIDDEN}. Revisions before 2025-11-25 set no answer, and are not judged.`,
  blindSpot: 'A public server may allow every origin on purpose; that looks the same as not checking.',
  reads: ['foreignOrigin'],
  claim: 'always',
  ...NO_REPLIES,
  outcomes: {
    forbidden: { points: 4, means: `Refused with ${FORBIDDEN}.` },
    refused_otherwise: { points: 3, means: 'Refused with another 4xx status.', fix: FIX },
    not_refused: { points: 0, means: 'Let through, or the server failed on it.', fix: FIX },
  },
  judge({ foreignOrigin: reaction }) {
    const evidence = evidenceOf(reaction);
    if (reaction.httpStatus === FORBIDDEN) return { outcome: 'forbidden', evidence };
    const refused = isClientError(reaction) && reaction.kind !== 'result';
    return { outcome: refused ? 'refused_otherwise' : 'not_refused', evidence };
  },
});
