import { defineDimension } from '../../engine/define-dimension.js';
import { NO_SIGN_IN } from '../zero-points.js';

const FORBIDDEN = 403;

export const stepUpAuth = defineDimension({
  id: 'step_up_auth',
  title: 'Step-up authorization',
  checks: 'A token with too little scope is told which scope it needs.',
  basis: `MCP, Authorization, Scope challenge handling: ${FORBIDDEN}, with error="insufficient_scope" and scope.`,
  blindSpot: 'A census holds no token, so it seldom sees this.',
  reads: ['challenge'],
  claim: 'oauth',
  ...NO_SIGN_IN,
  seen: {
    by: 'an insufficient_scope challenge, as `assay check --header` can draw with a narrow token.',
    when: ({ challenge }) => challenge?.parameters.error === 'insufficient_scope',
  },
  outcomes: {
    names_scope: { points: 4, means: `${FORBIDDEN}, with the scope that is needed.` },
    incomplete: {
      points: 1,
      means: 'The challenge has another status, or names no scope.',
      fix: `Answer with ${FORBIDDEN}, and give the needed scope in WWW-Authenticate.`,
    },
  },
  judge({ challenge }) {
    const complete = challenge?.httpStatus === FORBIDDEN && challenge.parameters.scope;
    return { outcome: complete ? 'names_scope' : 'incomplete' };
  },
});
