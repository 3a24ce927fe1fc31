import { defineDimension } from '../../engine/define-dimension.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';

const { outcomes, verdict } = toolShare({
  that: 'tools have a description, and say what a call does',
  fix: 'Describe the tools in the evidence: open with what a call does, and to what.',
});

export const toolDescriptions = defineDimension({
  id: 'tool_descriptions',
  title: 'Tool descriptions',
  checks:
    'Each tool has a description that is more than its name, and its effect can be told from its definition.',
  basis:
    'Our judgement: a model picks tools by their descriptions. Length earns nothing, so padding gains nothing.',
  blindSpot: 'It does not show that a description is true.',
  reads: ['tools'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes,
  judge: ({ tools }) =>
    verdict(tools, ({ name, description, classification }) => {
      if (description === undefined || description.trim() === name) return false;
      return classification.effect !== 'unknown';
    }),
});
