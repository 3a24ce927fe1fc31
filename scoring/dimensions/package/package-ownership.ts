import { defineDimension } from '../../engine/define-dimension.js';
import { examplesOf } from '../../quote.js';
import { NOT_INSTALLED } from '../zero-points.js';

const FIX =
  "Name the listing in the package: mcpName for npm, an mcp-name line in the README for PyPI, or the image's label.";

export const packageOwnership = defineDimension({
  id: 'package_ownership',
  title: 'The package names its listing',
  checks: 'The package names this listing back, which shows that one publisher controls both.',
  basis: "The MCP registry's proof of ownership for npm, PyPI and OCI packages.",
  reads: ['claimedListings', 'listing'],
  claim: 'always',
  ...NOT_INSTALLED,
  outcomes: {
    names_it: { points: 4, means: 'It names this listing.' },
    names_none: { points: 1, means: 'It names no listing.', fix: FIX },
    names_another: { points: 0, means: 'It names another listing.', fix: FIX },
  },
  judge({ claimedListings, listing }) {
    if (namesListing(claimedListings, listing.name)) return { outcome: 'names_it' };
    if (claimedListings.length === 0) return { outcome: 'names_none' };
    return { outcome: 'names_another', evidence: { names: examplesOf(claimedListings) } };
  },
});

export function namesListing(claimed: readonly string[], name: string): boolean {
  return claimed.some((one) => one.toLowerCase() === name.toLowerCase());
}
