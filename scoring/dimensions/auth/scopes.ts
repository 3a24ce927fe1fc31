import { defineDimension } from '../../engine/define-dimension.js';
import { examplesOf } from '../../quote.js';
import { NO_SIGN_IN } from '../zero-points.js';

const CATCH_ALL = /^(\*|all|full[_-]?access)$/i;

export const scopes = defineDimension({
  id: 'scopes',
  title: 'Scopes',
  checks: 'The challenge or the resource metadata tells a client which scopes to ask for.',
  basis:
    'MCP, Authorization, Scope selection: servers SHOULD name the scopes, so that clients ask for the least.',
  blindSpot: 'It does not show that scopes are enforced.',
  reads: ['challenge', 'resourceMetadata'],
  claim: 'oauth',
  ...NO_SIGN_IN,
  outcomes: {
    named: { points: 4, means: 'Scopes are named.' },
    catch_all: {
      points: 2,
      means: 'A scope that grants everything is among them.',
      fix: 'Replace the catch-all scope with one for each kind of access.',
    },
    unnamed: {
      points: 0,
      means: 'No scope is named.',
      fix: 'Give scope in the challenge, or scopes_supported in the resource metadata.',
    },
  },
  judge({ challenge, resourceMetadata }) {
    const offered = [challenge?.parameters.scope?.split(' '), resourceMetadata?.body.scopes_supported].flat();
    const names = offered.filter((scope): scope is string => typeof scope === 'string' && scope !== '');
    if (names.length === 0) return { outcome: 'unnamed' };
    const outcome = names.some((scope) => CATCH_ALL.test(scope)) ? 'catch_all' : 'named';
    return { outcome, evidence: { examples: examplesOf(names) } };
  },
});
