import { defineDimension } from '../../engine/define-dimension.js';
import { NO_REPLIES } from '../zero-points.js';
import { deviationOutcomes, deviationVerdict } from './deviations.js';

export const transportCompliance = defineDimension({
  id: 'transport_compliance',
  title: 'Transport',
  checks: 'Status codes, content types, event streams and standard output follow the transport in use.',
  basis: 'MCP, Transports.',
  reads: ['traffic'],
  claim: 'always',
  ...NO_REPLIES,
  outcomes: deviationOutcomes("Correct the deviations in the evidence, or use an official SDK's transport."),
  judge: ({ traffic }) => deviationVerdict(traffic.transportDeviations),
});
