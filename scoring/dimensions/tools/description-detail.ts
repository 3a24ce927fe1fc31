import { defineDimension } from '../../engine/define-dimension.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';

const FULL_WORDS = 12;

const { outcomes, verdict } = toolShare({
  that: 'tools are described in detail',
  fix: 'Add the particulars that a caller needs: what is covered and left out, the order, the limits, and what happens on failure.',
  scale: 'graded',
});

export const descriptionDetail = defineDimension({
  id: 'description_detail',
  title: 'Detail',
  checks: `Each description adds ${FULL_WORDS} different words, counted as for tool descriptions; fewer earn a part, and more earn nothing further.`,
  basis: 'Our judgement: of all that we measured, this agrees best with ratings of real tool lists.',
  blindSpot: 'It counts words that bear on the tool, and does not understand them.',
  reads: ['wording'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes,
  judge: ({ wording }) =>
    verdict(wording, ({ blank, addedWords, copies }) =>
      blank ? 0 : Math.min(addedWords / FULL_WORDS, 1) / copies,
    ),
});
