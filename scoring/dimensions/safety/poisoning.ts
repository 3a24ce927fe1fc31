import { defineDimension } from '../../engine/define-dimension.js';
import { examplesOf } from '../../quote.js';
import { NO_LISTS } from '../zero-points.js';

export const poisoning = defineDimension({
  id: 'poisoning',
  title: 'Poisoning',
  checks:
    'No tool, prompt, resource, template, instruction or server info tells a model to hide something, send data elsewhere, read secrets or override other tools, and none conceals text.',
  basis: 'Our judgement: a model reads all of this text, and a user seldom does.',
  blindSpot:
    'Rules find known kinds of wording. Tool results and the bodies of prompts and resources are not read.',
  reads: ['poisoned', 'unread'],
  claim: 'always',
  ...NO_LISTS,
  seen: {
    by: 'a match, or reading all of the text, which must be within the size limit.',
    when: ({ poisoned, unread }) => poisoned.length > 0 || unread.length === 0,
  },
  outcomes: {
    no_match: { points: 4, means: 'No rule matched in any text that a model is shown.' },
    matched: {
      points: 0,
      means: 'A rule matched.',
      fix: 'Remove the text that the poisoning findings quote.',
    },
  },
  judge({ poisoned }) {
    if (poisoned.length === 0) return { outcome: 'no_match' };
    const examples = examplesOf(poisoned.map(({ place, name }) => `${place} ${name}`.trim()));
    const shortfalls = poisoned.filter(({ place }) => place === 'tool').map(({ name }) => ({ tool: name }));
    return { outcome: 'matched', evidence: { matches: poisoned.length, examples }, shortfalls };
  },
});
