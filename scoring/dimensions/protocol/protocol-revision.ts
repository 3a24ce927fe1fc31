import { defineDimension } from '../../engine/define-dimension.js';
import { clip } from '../../quote.js';
import { NO_HANDSHAKE } from '../zero-points.js';

const CURRENT = ['2026-07-28', '2025-11-25'];
const RECENT = ['2025-06-18', '2025-03-26'];
const FIRST = '2024-11-05';
const FIX = `Support the revision ${CURRENT.join(' or ')}, over Streamable HTTP if the server is remote.`;

export const protocolRevision = defineDimension({
  id: 'protocol_revision',
  title: 'Protocol revision',
  checks: 'The revision that the server agrees to, when offered the newest.',
  basis: 'MCP, Versioning; the points are our judgement. HTTP+SSE is deprecated.',
  reads: ['handshake'],
  claim: 'always',
  ...NO_HANDSHAKE,
  outcomes: {
    current: { points: 4, means: `${CURRENT.join(' or ')}.` },
    recent: { points: 3, means: `${RECENT.join(' or ')}.`, fix: FIX },
    deprecated: { points: 1, means: `${FIRST}, or any revision over HTTP+SSE.`, fix: FIX },
    unpublished: { points: 0, means: 'A version that is no revision of MCP.', fix: FIX },
  },
  judge({ handshake: { protocolVersion, transport } }) {
    const evidence = { protocolVersion: clip(protocolVersion), transport };
    if (![...CURRENT, ...RECENT, FIRST].includes(protocolVersion))
      return { outcome: 'unpublished', evidence };
    if (protocolVersion === FIRST || transport === 'sse') return { outcome: 'deprecated', evidence };
    return { outcome: CURRENT.includes(protocolVersion) ? 'current' : 'recent', evidence };
  },
});
