import { defineDimension } from '../../engine/define-dimension.js';
import { NO_LISTS } from '../zero-points.js';

export const paging = defineDimension({
  id: 'paging',
  title: 'Paging',
  checks: 'Following nextCursor leads to the end of the tool list.',
  basis: 'MCP, Pagination: the last page has no nextCursor.',
  reads: ['toolList'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes: {
    ends: { points: 4, means: 'The list ends.' },
    loops: { points: 0, means: 'A cursor was repeated.', fix: 'Leave nextCursor out of the last page.' },
  },
  judge: ({ toolList: { cursorLoop, pages } }) => ({
    outcome: cursorLoop ? 'loops' : 'ends',
    evidence: { pages },
  }),
});
