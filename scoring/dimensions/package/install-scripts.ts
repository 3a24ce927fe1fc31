import { defineDimension } from '../../engine/define-dimension.js';
import { examplesOf } from '../../quote.js';
import { NOT_INSTALLED } from '../zero-points.js';

export const installScripts = defineDimension({
  id: 'install_scripts',
  title: 'Install scripts',
  checks: 'Installing the package and its dependencies runs none of their code.',
  basis: "Our judgement: an install script runs with the user's rights before the server is ever started.",
  blindSpot: 'What a script does is not judged. Many only build a native module.',
  reads: ['packageFacts'],
  claim: 'always',
  ...NOT_INSTALLED,
  outcomes: {
    none: { points: 4, means: 'Nothing in the tree has one.' },
    some: {
      points: 2,
      means: 'The package or a dependency has one.',
      fix: 'Ship built files, and choose dependencies that do.',
    },
  },
  judge({ packageFacts: { installScripts: scripts } }) {
    if (scripts.length === 0) return { outcome: 'none' };
    return { outcome: 'some', evidence: { packages: examplesOf(scripts.map(({ name }) => name)) } };
  },
});
