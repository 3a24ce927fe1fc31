import { defineDimension } from '../../engine/define-dimension.js';
import { NO_SIGN_IN } from '../zero-points.js';
import { ISSUER_DOCUMENT } from './issuer-document.js';

export const pkce = defineDimension({
  id: 'pkce',
  title: 'PKCE',
  checks: 'The authorization server advertises PKCE with S256.',
  basis: 'MCP, Authorization: clients MUST use S256, and refuse an issuer that advertises no PKCE.',
  blindSpot: 'It does not show that PKCE is enforced.',
  reads: ['userIssuer'],
  claim: 'oauth',
  ...NO_SIGN_IN,
  seen: ISSUER_DOCUMENT,
  outcomes: {
    s256: { points: 4, means: 'S256, and not plain.' },
    plain_too: { points: 4, means: 'S256, and plain as well, which MCP clients never use.' },
    no_s256: {
      points: 0,
      means: 'S256 is not advertised.',
      fix: 'Support S256, and list it in code_challenge_methods_supported.',
    },
  },
  judge({ userIssuer }) {
    const methods = userIssuer.document?.body.code_challenge_methods_supported;
    if (!Array.isArray(methods) || !methods.includes('S256')) return { outcome: 'no_s256' };
    return { outcome: methods.includes('plain') ? 'plain_too' : 's256' };
  },
});
