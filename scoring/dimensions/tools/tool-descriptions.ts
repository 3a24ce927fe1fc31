import { defineDimension } from '../../engine/define-dimension.js';
import type { ToolWording } from '../../tools/wording/read-wording.js';
import { type Credit, lacking, toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';

const FULL_WORDS = 6;
/** For a description that only restates the name, which at least confirms it. */
const LEAST_CREDIT = 0.3;

const ADVICE_FOR_BLANK = {
  missing: 'There is no description: write what a call does, and to what.',
  filler: 'The description is a placeholder or filler: replace it with what a call does, and to what.',
  copied: 'Other tools have the same description: write what this one does that they do not.',
};

const { outcomes, verdict } = toolShare({
  that: 'tools say what a call does, beyond their name',
  fix: 'Open each description with what a call does, and to what, in words that the name does not already give.',
  scale: 'graded',
});

export const toolDescriptions = defineDimension({
  id: 'tool_descriptions',
  title: 'Tool descriptions',
  checks: `Each description adds ${FULL_WORDS} different words to the names of the tool and its parameters; fewer earn a part. Filler, repeats and sentences that only restate the schema are not counted, and tools with one description share its credit.`,
  basis: 'Our judgement: a model picks tools by their descriptions.',
  blindSpot:
    'It does not show that a description is true. Filler is known by English words, or by being repeated.',
  reads: ['wording'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes,
  judge: ({ wording }) => verdict(wording, creditOf),
});

function creditOf({ blank, copies, addedWords }: ToolWording): Credit {
  if (blank) return lacking(ADVICE_FOR_BLANK[blank]);
  const credit = Math.min(LEAST_CREDIT + ((1 - LEAST_CREDIT) * addedWords) / FULL_WORDS, 1) / copies;
  if (copies > 1) return lacking(ADVICE_FOR_BLANK.copied, credit);
  return lacking('The description says little beyond the name: add what it acts on, and how.', credit);
}
