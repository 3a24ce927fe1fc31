import { textOf } from '../../../json/values.js';
import { defineDimension } from '../../engine/define-dimension.js';
import { signsInNoUsers } from '../../observation/oauth.js';
import { clip } from '../../quote.js';
import { isSecureUrl } from '../secure-url.js';
import { NO_SIGN_IN } from '../zero-points.js';

export const issuerMetadata = defineDimension({
  id: 'issuer_metadata',
  title: 'Issuer metadata',
  checks: 'The authorization server publishes metadata under its own name, with its endpoints on HTTPS.',
  basis: 'MCP, Authorization; RFC 8414, section 3.3: the issuer MUST be identical to the one asked for.',
  blindSpot: 'Only the first authorization server is read.',
  reads: ['issuerMetadata'],
  claim: 'oauth',
  ...NO_SIGN_IN,
  outcomes: {
    complete: {
      points: 4,
      means: 'The issuer matches, and the endpoints that its grants need are on HTTPS.',
    },
    other_issuer: {
      points: 2,
      means: 'It gives another issuer than the one that was named, so strict clients refuse it.',
      fix: 'Make issuer identical to the entry in authorization_servers, trailing slash included.',
    },
    bad_endpoints: {
      points: 1,
      means: 'The authorization or token endpoint is absent or not on HTTPS.',
      fix: 'Give authorization_endpoint and token_endpoint as HTTPS URLs.',
    },
    absent: {
      points: 0,
      means: 'None is published.',
      fix: 'Publish /.well-known/oauth-authorization-server or OpenID discovery at the issuer.',
    },
  },
  judge({ issuerMetadata: { issuer, document } }) {
    const evidence = { issuer: clip(issuer) };
    if (!document) return { outcome: 'absent', evidence };
    const { body } = document;
    const secure =
      (signsInNoUsers(body) || isSecureUrl(body.authorization_endpoint)) && isSecureUrl(body.token_endpoint);
    if (!secure) return { outcome: 'bad_endpoints', evidence };
    if (body.issuer === issuer) return { outcome: 'complete', evidence };
    return { outcome: 'other_issuer', evidence: { ...evidence, given: clip(textOf(body.issuer) ?? '') } };
  },
});
