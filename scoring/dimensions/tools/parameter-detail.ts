import { defineDimension } from '../../engine/define-dimension.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';
import { explainsItself, mayTakeParameters, meanCredit } from './parameter-share.js';

const FULL_WORDS = 5;

const { outcomes, verdict } = toolShare({
  that: 'parameters are described in detail',
  fix: 'Add what a caller would otherwise guess: how the value is matched or applied, and what happens without it.',
  scale: 'graded',
});

export const parameterDetail = defineDimension({
  id: 'parameter_detail',
  title: 'Detail of parameters',
  checks: `Each parameter is explained with ${FULL_WORDS} different words beyond its name; fewer earn a part, and more earn nothing further.`,
  basis: 'Our judgement: a label says what a parameter is, and it takes a sentence to say how to fill it in.',
  blindSpot: 'It counts words, and does not understand them.',
  reads: ['wording'],
  claim: 'parameters',
  ...NO_LISTS,
  outcomes,
  judge: ({ wording }) =>
    verdict(wording.filter(mayTakeParameters), (tool) =>
      meanCredit(tool, ({ parameter, addedWords }) => [
        explainsItself(parameter) ? 1 : addedWords / FULL_WORDS,
      ]),
    ),
});
