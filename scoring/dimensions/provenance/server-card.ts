import { defineDimension } from '../../engine/define-dimension.js';
import { clip } from '../../quote.js';

export const serverCard = defineDimension({
  id: 'server_card',
  title: 'Server card',
  checks: 'A published card names the server and its version. Its tools are compared in a finding, not here.',
  basis: 'SEP-2127, and SEP-1649 before it. Both are drafts, so having no card costs nothing.',
  reads: ['card'],
  claim: 'card',
  zeroPoint: 0,
  zeroPointReason: 'A card that outlives its server describes nothing.',
  outcomes: {
    identifies: { points: 4, means: 'The card gives a name and a version.' },
    incomplete: {
      points: 2,
      means: 'The card lacks a name or a version.',
      fix: "Give the server's name and version in the card.",
    },
  },
  judge({ card: { url, name, title, version } }) {
    const identifies = (name ?? title) !== undefined && version !== undefined;
    return { outcome: identifies ? 'identifies' : 'incomplete', evidence: { url: clip(url) } };
  },
});
