import { defineDimension } from '../../engine/define-dimension.js';
import { clip } from '../../quote.js';
import { LISTING_ALONE } from '../zero-points.js';

const FIX = 'Give the HTTPS address of the source repository in the listing.';

export const repository = defineDimension({
  id: 'repository',
  title: 'Repository',
  checks: "The listing says where the server's source can be read.",
  basis: 'Our judgement: server.json makes it optional, and without it nobody can inspect the server.',
  blindSpot: 'The repository is not fetched, so it may not be what runs.',
  reads: ['listing'],
  claim: 'always',
  ...LISTING_ALONE,
  outcomes: {
    named: { points: 4, means: 'It gives the web address of a repository.' },
    unusable: { points: 1, means: 'What it gives is not the web address of a repository.', fix: FIX },
    absent: { points: 0, means: 'It gives none.', fix: FIX },
  },
  judge({ listing }) {
    const url = listing.repository?.url;
    if (!url) return { outcome: 'absent' };
    const usable = /^https?:\/\/[^/\s]+\/[^/\s]/i.test(url) && URL.canParse(url);
    return usable ? { outcome: 'named' } : { outcome: 'unusable', evidence: { url: clip(url) } };
  },
});
