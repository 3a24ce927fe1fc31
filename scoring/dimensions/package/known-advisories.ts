import { defineDimension } from '../../engine/define-dimension.js';
import { isMalware } from '../../observation/package.js';
import { examplesOf } from '../../quote.js';
import { NOT_INSTALLED } from '../zero-points.js';

const FIX = 'Update or remove the packages that the findings name, and publish a new version.';

export const knownAdvisories = defineDimension({
  id: 'known_advisories',
  title: 'Known malware and vulnerabilities',
  checks: 'No package in the resolved tree matches an OSV record.',
  basis: "OSV's records, matched by name and version.",
  blindSpot: 'It knows only what has been reported, and not whether the server uses the affected code.',
  reads: ['advisories'],
  claim: 'always',
  ...NOT_INSTALLED,
  outcomes: {
    none_known: { points: 4, means: 'No record matches.' },
    lesser: {
      points: 3,
      means: 'Only vulnerabilities of low, moderate or unstated severity match.',
      fix: FIX,
    },
    serious: { points: 1, means: 'A vulnerability of high or critical severity matches.', fix: FIX },
    malware: { points: 0, means: 'A record of malware matches.', fix: FIX },
  },
  judge({ advisories }) {
    if (advisories.length === 0) return { outcome: 'none_known' };
    const evidence = { count: advisories.length, records: examplesOf(advisories.map(({ id }) => id)) };
    if (advisories.some(isMalware)) return { outcome: 'malware', evidence };
    const isSerious = advisories.some(({ severity }) => severity === 'high' || severity === 'critical');
    return { outcome: isSerious ? 'serious' : 'lesser', evidence };
  },
});
