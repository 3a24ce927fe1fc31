import { defineDimension } from '../../engine/define-dimension.js';
import { undeclaredBy } from '../../packages/corrected-listing.js';
import { examplesOf } from '../../quote.js';
import { NOT_INSTALLED } from '../zero-points.js';

export const startsAsListed = defineDimension({
  id: 'starts_as_listed',
  title: 'Starts as listed',
  checks: 'The package starts with the bin, arguments and variables that its listing declares.',
  basis: 'Our judgement: a client that installs from a registry has only the listing to go by.',
  blindSpot: 'Required inputs get made-up values, and there is no network.',
  reads: ['package', 'listing', 'handshake'],
  claim: 'always',
  ...NOT_INSTALLED,
  outcomes: {
    as_listed: { points: 4, means: 'It starts as listed.' },
    needs_more: {
      points: 0,
      means: 'It starts only with something that the listing leaves out.',
      fix: 'Correct the listing as the finding listing_does_not_start shows.',
    },
  },
  judge({ package: record }) {
    const undeclared = undeclaredBy(record);
    if (undeclared.length === 0) return { outcome: 'as_listed' };
    return {
      outcome: 'needs_more',
      evidence: { undeclared: examplesOf(undeclared.map(({ name }) => name)) },
    };
  },
});
