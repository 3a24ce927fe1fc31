import { nameOf } from '../../../json/values.js';
import { defineDimension } from '../../engine/define-dimension.js';
import { NO_LISTS } from '../zero-points.js';

export const toolListing = defineDimension({
  id: 'tool_listing',
  title: 'Tool listing',
  checks: 'tools/list can be read to its end, and every item of it is a tool that can be called by name.',
  basis: 'MCP, Tools: a server with tools answers tools/list, and each tool has a name.',
  blindSpot: 'A list may vary with the credentials that are sent.',
  reads: ['toolList'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes: {
    listed: { points: 4, means: 'The list was read, and every item has a name.' },
    nameless_items: {
      points: 1,
      means: 'Some items are not objects with a name.',
      fix: 'List only objects that have a name.',
    },
  },
  judge({ toolList: { items } }) {
    const nameless = items.filter((item) => nameOf(item) === '').length;
    if (nameless === 0) return { outcome: 'listed', evidence: { tools: items.length } };
    return { outcome: 'nameless_items', evidence: { tools: items.length, nameless } };
  },
});
