import { defineDimension } from '../../engine/define-dimension.js';

export const tls = defineDimension({
  id: 'tls',
  title: 'TLS',
  checks: 'Requests travel over HTTPS with a valid certificate. Plain HTTP on loopback is left out.',
  basis: 'Our judgement: tool calls carry credentials and private data.',
  blindSpot: 'Only the version that we negotiated is seen, not the oldest that the server accepts.',
  reads: ['tls'],
  claim: 'always',
  zeroPoint: 0,
  zeroPointReason: 'A certificate with no MCP server behind it protects nothing.',
  outcomes: {
    https: { points: 4, means: 'HTTPS, with a certificate that is valid for the host.' },
    plain_http: {
      points: 0,
      means: 'A request crosses the network unencrypted.',
      fix: 'Serve the endpoint over HTTPS, and list the https:// address.',
    },
  },
  judge({ tls: { https, protocol } }) {
    return https ? { outcome: 'https', evidence: { protocol } } : { outcome: 'plain_http' };
  },
});
