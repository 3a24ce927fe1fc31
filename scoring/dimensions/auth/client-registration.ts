import { defineDimension } from '../../engine/define-dimension.js';
import { isSecureUrl } from '../secure-url.js';
import { NO_SIGN_IN } from '../zero-points.js';
import { ISSUER_DOCUMENT } from './issuer-document.js';

const FIX = 'Accept client ID metadata documents, and set client_id_metadata_document_supported.';

export const clientRegistration = defineDimension({
  id: 'client_registration',
  title: 'Client registration',
  checks: 'A client that the publisher has never met can get a client id.',
  basis:
    'MCP, Authorization: an issuer SHOULD accept client ID metadata documents or, in earlier revisions, dynamic registration.',
  blindSpot: 'We register no client, so this is what is advertised.',
  reads: ['userIssuer'],
  claim: 'oauth',
  ...NO_SIGN_IN,
  seen: ISSUER_DOCUMENT,
  outcomes: {
    metadata_documents: { points: 4, means: 'It accepts client ID metadata documents.' },
    dynamic: { points: 4, means: 'It offers dynamic registration.' },
    by_hand: { points: 2, means: 'Clients must be registered beforehand.', fix: FIX },
  },
  judge({ userIssuer }) {
    const body = userIssuer.document?.body;
    if (body?.client_id_metadata_document_supported === true) return { outcome: 'metadata_documents' };
    return { outcome: isSecureUrl(body?.registration_endpoint) ? 'dynamic' : 'by_hand' };
  },
});
