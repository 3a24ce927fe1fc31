import { defineDimension } from '../../engine/define-dimension.js';
import { evidenceOf, isRefusal } from '../reaction.js';
import { NO_REPLIES } from '../zero-points.js';

export const hostCheck = defineDimension({
  id: 'host_check',
  title: 'Host check',
  checks: 'A server on this machine refuses a request whose Host and Origin name a foreign site.',
  basis:
    'MCP, Transports, Security: servers MUST guard against DNS rebinding. Checking either header does so.',
  reads: ['foreignHost'],
  claim: 'always',
  ...NO_REPLIES,
  outcomes: {
    refused: { points: 4, means: 'It is refused.' },
    not_refused: {
      points: 0,
      means: 'Let through, or the server failed on it.',
      fix: 'Answer 403 unless Host is localhost, 127.0.0.1 or [::1]. Comparing Origin with Host is not enough.',
    },
  },
  judge: ({ foreignHost }) => ({
    outcome: isRefusal(foreignHost) ? 'refused' : 'not_refused',
    evidence: evidenceOf(foreignHost),
  }),
});
