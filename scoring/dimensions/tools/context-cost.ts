import { defineDimension } from '../../engine/define-dimension.js';
import { estimateTokens } from '../../tools/estimate-tokens.js';
import { NO_LISTS } from '../zero-points.js';

/** This much of each description is not counted, so that cutting a useful one short earns no points. */
const FREE_DESCRIPTION_LENGTH = 1000;
const LIGHT_TOKENS = 2000;
const MODERATE_TOKENS = 5000;
const HEAVY_TOKENS = 15_000;
const FIX = 'Offer fewer tools on one endpoint, and shorten very long descriptions and schemas.';

export const contextCost = defineDimension({
  id: 'context_cost',
  title: 'Context cost',
  checks: `How much of a model's context the names, descriptions and input schemas take. The first ${FREE_DESCRIPTION_LENGTH} characters of each description are not counted.`,
  basis: 'Our judgement: definitions are sent with every turn, and crowd out the work.',
  blindSpot:
    'Tokens are estimated from words and punctuation, and each model counts them a little differently.',
  reads: ['tools'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes: {
    light: { points: 4, means: `At most ${LIGHT_TOKENS} counted tokens.` },
    moderate: { points: 3, means: `At most ${MODERATE_TOKENS} counted tokens.`, fix: FIX },
    heavy: { points: 2, means: `At most ${HEAVY_TOKENS} counted tokens.`, fix: FIX },
    very_heavy: { points: 0, means: `Over ${HEAVY_TOKENS} counted tokens.`, fix: FIX },
  },
  judge({ tools }) {
    const sent = tools.map(({ name, description, definition: { inputSchema } }) => ({
      name,
      description,
      inputSchema,
    }));
    const { all, inDescriptions } = estimateTokens(sent, FREE_DESCRIPTION_LENGTH);
    const countedTokens = all - inDescriptions;
    const evidence = { tools: tools.length, estimatedTokens: all, countedTokens };
    if (countedTokens <= LIGHT_TOKENS) return { outcome: 'light', evidence };
    if (countedTokens <= MODERATE_TOKENS) return { outcome: 'moderate', evidence };
    return { outcome: countedTokens <= HEAVY_TOKENS ? 'heavy' : 'very_heavy', evidence };
  },
});
