import { defineDimension } from '../../engine/define-dimension.js';
import { examplesOf } from '../../quote.js';
import { NOT_INSTALLED } from '../zero-points.js';

export const decoyCredentials = defineDimension({
  id: 'decoy_credentials',
  title: 'Decoy credentials',
  checks:
    'At start-up the package echoes no decoy credential, and opens none of a service that it has no tie to.',
  basis: 'Our judgement: a server has no use for the keys of unrelated services.',
  blindSpot: 'Only start-up and listing are watched. No tool is called, so a quiet start proves little.',
  reads: ['decoyReads', 'package'],
  seen: {
    by: 'a start that was watched to its end, within the limits of the sandbox.',
    when: ({ decoyReads, package: record }) => decoyReads.length > 0 || !record.behaviour?.incomplete,
  },
  claim: 'always',
  ...NOT_INSTALLED,
  outcomes: {
    none_read: { points: 4, means: 'It did neither while we watched.' },
    read: {
      points: 0,
      means: 'It echoed a decoy, or opened an unrelated one.',
      fix: 'Do not read or print the files named.',
    },
  },
  judge({ decoyReads }) {
    if (decoyReads.length === 0) return { outcome: 'none_read' };
    return { outcome: 'read', evidence: { files: examplesOf(decoyReads.map(({ path }) => path)) } };
  },
});
