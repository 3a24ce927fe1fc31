import { type JsonObject, nameOf, textOf } from '../../../json/values.js';
import { defineDimension } from '../../engine/define-dimension.js';
import { listRefusals } from '../../replies/reply-faults.js';
import { NO_LISTS } from '../zero-points.js';
import { contractOutcomes, contractVerdict } from './list-contract.js';

export const promptContract = defineDimension({
  id: 'prompt_contract',
  title: 'Prompts',
  checks: 'Each prompt has a name of its own, named arguments and a description.',
  basis: 'MCP, Prompts, Data types. The description is our judgement: users pick prompts by it.',
  blindSpot: 'No prompt is fetched.',
  reads: ['prompts', 'handshake'],
  claim: 'prompts',
  ...NO_LISTS,
  outcomes: contractOutcomes('prompts', {
    form: 'Give each prompt and each of its arguments a name, and list each prompt once.',
    description: 'Give each prompt a description.',
  }),
  judge: ({ prompts, handshake }) =>
    contractVerdict({
      lists: [prompts],
      faults: listRefusals('prompts', prompts, handshake),
      keyOf: nameOf,
      isWellFormed,
      isDescribed: ({ description }) => textOf(description) !== undefined,
    }),
});

function isWellFormed(prompt: JsonObject): boolean {
  const parameters = prompt.arguments ?? [];
  return Array.isArray(parameters) && [prompt, ...parameters].every((item) => nameOf(item) !== '');
}
