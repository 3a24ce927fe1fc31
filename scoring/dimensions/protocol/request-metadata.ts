import { defineDimension } from '../../engine/define-dimension.js';
import { evidenceOf, isRefusal } from '../reaction.js';
import { NO_REPLIES } from '../zero-points.js';

const BAD_REQUEST = 400;
/** A server of both eras may read a request without `_meta` as an older one, so any error code will do there. */
const CODES = { missingMeta: undefined, unsupportedVersion: -32022, headerMismatch: -32020 };
const FIX = `Answer with HTTP ${BAD_REQUEST} and the error -32602 when _meta is missing, -32022 for an unsupported version, and -32020 for a header unlike the body.`;
const PROBES = ['missingMeta', 'unsupportedVersion', 'headerMismatch'] as const;

export const requestMetadata = defineDimension({
  id: 'request_metadata',
  title: 'Request metadata',
  checks:
    'A request without _meta, with an unsupported version, or with a header unlike its body is refused.',
  basis: 'MCP 2026-07-28, Versioning and Transports: servers MUST refuse each of these.',
  reads: PROBES,
  claim: 'statelessHttp',
  ...NO_REPLIES,
  outcomes: {
    refused: { points: 4, means: 'Each is refused with the status and code that the revision sets.' },
    refused_otherwise: {
      points: 2,
      means: 'Each is refused, but one with another status or code.',
      fix: FIX,
    },
    not_refused: { points: 0, means: 'One is served, or the server failed on it.', fix: FIX },
  },
  judge(reactions) {
    const wrong = PROBES.filter((id) => {
      const { kind, httpStatus, rpcCode } = reactions[id];
      return kind !== 'rpc_error' || httpStatus !== BAD_REQUEST || rpcCode !== (CODES[id] ?? rpcCode);
    });
    if (wrong.length === 0) return { outcome: 'refused' };
    return {
      outcome: wrong.every((id) => isRefusal(reactions[id])) ? 'refused_otherwise' : 'not_refused',
      evidence: Object.fromEntries(wrong.map((id) => [id, evidenceOf(reactions[id])])),
    };
  },
});
