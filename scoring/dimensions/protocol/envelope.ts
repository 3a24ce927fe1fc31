import { defineDimension } from '../../engine/define-dimension.js';
import { NO_REPLIES } from '../zero-points.js';
import { deviationOutcomes, deviationVerdict } from './deviations.js';

export const envelope = defineDimension({
  id: 'envelope',
  title: 'Message envelope',
  checks: 'Replies are well-formed JSON-RPC, with the fields that their revision requires.',
  basis: 'JSON-RPC 2.0, section 5; MCP, Base protocol.',
  reads: ['traffic'],
  claim: 'always',
  ...NO_REPLIES,
  outcomes: deviationOutcomes('Correct the replies that the evidence names.'),
  judge: ({ traffic }) => deviationVerdict(traffic.envelopeDeviations),
});
