import { textOf } from '../../../json/values.js';
import { defineDimension } from '../../engine/define-dimension.js';
import { handshakeRefusal } from '../../replies/reply-faults.js';
import { NO_HANDSHAKE } from '../zero-points.js';

export const handshake = defineDimension({
  id: 'handshake',
  title: 'Handshake',
  checks: 'The server completes server/discover or initialize, and says what it is.',
  basis: 'MCP, Lifecycle: the handshake result gives the name and version of the server.',
  reads: ['handshake'],
  claim: 'always',
  ...NO_HANDSHAKE,
  outcomes: {
    identified: { points: 4, means: 'It completes, with a name and a version.' },
    anonymous: {
      points: 3,
      means: 'It completes, without a name or a version.',
      fix: 'Give a name and a version in serverInfo.',
    },
    refused: {
      points: 0,
      means: 'The result of initialize breaks its schema, so the official clients do not connect.',
      fix: 'Correct the field that the evidence points to.',
    },
  },
  judge({ handshake }) {
    const { serverInfo, era } = handshake;
    const fault = handshakeRefusal(handshake);
    if (fault) return { outcome: 'refused', evidence: { era, faults: [fault] } };
    const identified = textOf(serverInfo?.name) && textOf(serverInfo?.version);
    return { outcome: identified ? 'identified' : 'anonymous', evidence: { era } };
  },
});
