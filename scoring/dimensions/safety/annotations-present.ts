import { defineDimension } from '../../engine/define-dimension.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';

const { outcomes, verdict } = toolShare({
  that: 'tools say whether they change anything',
  fix: 'Set readOnlyHint on each tool, and destructiveHint on each that is not read-only.',
});

export const annotationsPresent = defineDimension({
  id: 'annotations_present',
  title: 'Annotations present',
  checks: 'Each tool sets readOnlyHint or destructiveHint.',
  basis: 'Our judgement: MCP makes them optional, and without them a client must confirm every call or none.',
  reads: ['tools'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes,
  judge: ({ tools }) => verdict(tools, ({ hints }) => 'readOnlyHint' in hints || 'destructiveHint' in hints),
});
