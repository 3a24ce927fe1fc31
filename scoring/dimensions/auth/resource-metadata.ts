import { defineDimension } from '../../engine/define-dimension.js';
import { coversEndpoint } from '../../observation/oauth.js';
import { clip } from '../../quote.js';
import { isSecureUrl } from '../secure-url.js';
import { NO_SIGN_IN } from '../zero-points.js';

export const resourceMetadata = defineDimension({
  id: 'resource_metadata',
  title: 'Resource metadata',
  checks: 'The server publishes protected resource metadata that names itself and an authorization server.',
  basis: 'MCP, Authorization: servers MUST implement RFC 9728, with at least one of authorization_servers.',
  blindSpot: 'It does not show that the server checks the audience of a token.',
  reads: ['resourceMetadata', 'addresses'],
  claim: 'oauth',
  ...NO_SIGN_IN,
  outcomes: {
    complete: { points: 4, means: 'It names the resource and an authorization server.' },
    incomplete: {
      points: 1,
      means: 'It lacks the resource, or an authorization server on HTTPS.',
      fix: 'Give both resource and authorization_servers, as HTTPS URLs.',
    },
    other_resource: {
      points: 0,
      means: 'Its resource is not this endpoint, so the official clients refuse to sign in.',
      fix: 'Set resource to the URL that clients dial.',
    },
    absent: {
      points: 0,
      means: 'None is published.',
      fix: 'Publish /.well-known/oauth-protected-resource, and name it in the challenge.',
    },
  },
  judge({ resourceMetadata: document, addresses }) {
    if (!document) return { outcome: 'absent' };
    const { resource, authorization_servers: issuers } = document.body;
    const complete = isSecureUrl(resource) && Array.isArray(issuers) && issuers.some(isSecureUrl);
    const isOwn = addresses.some((url) => !URL.canParse(url) || coversEndpoint(resource, new URL(url)));
    if (complete && !isOwn)
      return {
        outcome: 'other_resource',
        evidence: { url: clip(document.url), resource: clip(String(resource)) },
      };
    return { outcome: complete ? 'complete' : 'incomplete', evidence: { url: clip(document.url) } };
  },
});
