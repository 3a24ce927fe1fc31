import { defineDimension } from '../../engine/define-dimension.js';
import { shortName } from '../../quote.js';
import { NO_SIGN_IN } from '../zero-points.js';

const UNAUTHORIZED = 401;
const FORBIDDEN = 403;
const FIX = `Answer a request without credentials with ${UNAUTHORIZED} and a WWW-Authenticate header.`;

export const authChallenge = defineDimension({
  id: 'auth_challenge',
  title: 'Challenge',
  checks: 'A request without credentials is turned away in the way that makes a client start to sign in.',
  basis: `MCP, Authorization, Error handling; RFC 9110, section 15.5.2: ${UNAUTHORIZED} comes with WWW-Authenticate.`,
  reads: ['challenge'],
  claim: 'auth',
  ...NO_SIGN_IN,
  outcomes: {
    standard: {
      points: 4,
      means: `${UNAUTHORIZED} with WWW-Authenticate, or ${FORBIDDEN} that asks for a scope.`,
    },
    no_header: { points: 2, means: `${UNAUTHORIZED} without WWW-Authenticate.`, fix: FIX },
    wrong_status: { points: 0, means: 'Credentials are asked for under another status.', fix: FIX },
  },
  judge({ challenge }) {
    const { httpStatus, scheme, parameters } = challenge ?? {};
    const evidence = { httpStatus, scheme: scheme ? shortName(scheme) : null };
    if (httpStatus === UNAUTHORIZED) return { outcome: scheme ? 'standard' : 'no_header', evidence };
    const asksForScope = httpStatus === FORBIDDEN && parameters?.error === 'insufficient_scope';
    return { outcome: asksForScope ? 'standard' : 'wrong_status', evidence };
  },
});
