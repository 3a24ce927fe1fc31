import { isInteractive } from '../../engine/claims.js';
import { defineDimension } from '../../engine/define-dimension.js';
import { examplesOf } from '../../quote.js';
import { NO_REPLIES } from '../zero-points.js';

/** The client requests that a server may need input to serve. */
const MAY_ASK_DURING: readonly string[] = ['tools/call', 'prompts/get', 'resources/read'];

export const requestAssociation = defineDimension({
  id: 'request_association',
  title: 'Request association',
  checks: 'The server asks for sampling or elicitation only while it serves a request that can need them.',
  basis: 'MCP, SEP-2260. Revisions before 2026-07-28 also allow a request on an idle stream.',
  blindSpot: 'Listing can show a breach, but seldom compliance.',
  reads: ['traffic', 'handshake'],
  claim: 'interaction',
  ...NO_REPLIES,
  seen: {
    by: 'a request for sampling or elicitation, or the error that says that one is needed, in answer to our call.',
    when: ({ traffic }) => traffic.serverRequests.some(({ method }) => isInteractive(method)),
  },
  outcomes: {
    associated: { points: 4, means: 'Each ask came while it served a call, or where its revision allows.' },
    stray: {
      points: 0,
      means: 'An ask came on an idle stream, or during the handshake or a list.',
      fix: `Ask only while serving ${MAY_ASK_DURING.join(', ')}.`,
    },
  },
  judge({ traffic, handshake }) {
    const asks = traffic.serverRequests.filter(({ method }) => isInteractive(method));
    const strays = asks.filter(({ during }) =>
      during === null ? handshake.era === 'modern' : !MAY_ASK_DURING.includes(during),
    );
    const shown = (strays.length > 0 ? strays : asks).map(
      ({ method, during }) => `${method} during ${during ?? 'no request'}`,
    );
    return { outcome: strays.length > 0 ? 'stray' : 'associated', evidence: { asks: examplesOf(shown) } };
  },
});
