import { defineDimension } from '../../engine/define-dimension.js';

const FIX =
  'Give the same title, version, homepage and repository in the listing, the card and the handshake.';

export const provenanceAgreement = defineDimension({
  id: 'provenance_agreement',
  title: 'Provenance agreement',
  checks: 'The listing, the card and the handshake agree on the title, version, homepage and repository.',
  basis: 'Our judgement; SEP-2127 says that a card SHOULD NOT contradict the live server.',
  reads: ['provenance'],
  claim: 'always',
  zeroPoint: 0,
  zeroPointReason: 'A dead server says nothing that its listing could agree with.',
  seen: {
    by: 'a title, version, homepage or repository in the handshake or card as well as in the listing.',
    when: ({ provenance }) => provenance.comparedFields.length > 0,
  },
  outcomes: {
    agree: { points: 4, means: 'Every field that could be compared agrees.' },
    one_differs: { points: 2, means: 'One field differs.', fix: FIX },
    several_differ: { points: 0, means: 'Several fields differ.', fix: FIX },
  },
  judge({ provenance: { comparedFields, disagreements } }) {
    const differing = disagreements.map(({ field }) => field);
    if (differing.length === 0) return { outcome: 'agree', evidence: { comparedFields } };
    return {
      outcome: differing.length === 1 ? 'one_differs' : 'several_differ',
      evidence: { comparedFields, differing },
    };
  },
});
