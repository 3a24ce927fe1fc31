import { defineDimension } from '../../engine/define-dimension.js';
import { clip } from '../../quote.js';
import { NOT_INSTALLED } from '../zero-points.js';

export const buildProvenance = defineDimension({
  id: 'build_provenance',
  title: 'Build provenance',
  checks: 'Where the registry offers an attestation of where the package was built, it verifies.',
  basis: "Sigstore attestations, as npm's provenance and PEP 740 define them.",
  blindSpot: 'A mirror may leave attestations out, so a missing one is unknown and is not scored.',
  reads: ['attestation'],
  claim: 'always',
  ...NOT_INSTALLED,
  outcomes: {
    verified: { points: 4, means: 'The attestation verifies.' },
    invalid: {
      points: 0,
      means: 'It does not verify.',
      fix: 'Publish the package again from its source repository.',
    },
  },
  judge({ attestation: { state, repository = '', detail = '' } }) {
    if (state === 'verified') return { outcome: 'verified', evidence: { repository: clip(repository) } };
    return { outcome: 'invalid', evidence: { detail: clip(detail) } };
  },
});
