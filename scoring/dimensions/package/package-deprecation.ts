import { defineDimension } from '../../engine/define-dimension.js';
import { clip } from '../../quote.js';
import { NOT_INSTALLED } from '../zero-points.js';

export const packageDeprecation = defineDimension({
  id: 'package_deprecation',
  title: 'Deprecation',
  checks: "The package's registry does not mark this version deprecated or yanked.",
  basis: 'Our judgement: its own publisher advises against a version that is so marked.',
  reads: ['deprecation'],
  claim: 'always',
  ...NOT_INSTALLED,
  outcomes: {
    current: { points: 4, means: 'It is not so marked.' },
    deprecated: {
      points: 0,
      means: 'It is deprecated or yanked.',
      fix: 'List a version that is maintained.',
    },
  },
  judge({ deprecation: { state, message = '' } }) {
    return state === 'deprecated'
      ? { outcome: 'deprecated', evidence: { message: clip(message) } }
      : { outcome: 'current' };
  },
});
