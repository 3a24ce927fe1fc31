import { defineDimension } from '../../engine/define-dimension.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';

const OTHER_LANGUAGE_WORDS = 12;

const { outcomes, verdict } = toolShare({
  that: 'tools say when to call them, or what follows from a call',
  fix: 'Say when to use the tool and not a similar one, naming that one; what must come first; or what a call changes.',
  scale: 'graded',
});

export const usageGuidance = defineDimension({
  id: 'usage_guidance',
  title: 'When to use it, and side effects',
  checks: `Each description names another tool, or states a condition, a limit or a side effect. One that is not in English also passes by adding ${OTHER_LANGUAGE_WORDS} words. A server's only tool is asked the same.`,
  basis: 'Our judgement: a wrong call is most often a call of the wrong tool, or one made at the wrong time.',
  blindSpot: 'It goes by wording such as "instead", "before" and "only".',
  reads: ['wording'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes,
  judge: ({ wording }) =>
    verdict(
      wording,
      ({ blank, saysUsage, otherLanguageWords }) =>
        !blank && (saysUsage || otherLanguageWords >= OTHER_LANGUAGE_WORDS),
    ),
});
