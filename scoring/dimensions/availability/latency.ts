import { defineDimension } from '../../engine/define-dimension.js';
import { NO_REPLIES } from '../zero-points.js';

const PROMPT_MS = 1000;
const SLOW_MS = 3000;
const FIX = 'Answer the handshake and the lists from memory, and keep an instance warm.';

export const latency = defineDimension({
  id: 'latency',
  title: 'Latency',
  checks: 'The median time that the server takes to answer.',
  basis: 'Our judgement. The steps are wide, so that distance and a busy night move no score.',
  blindSpot: 'It is measured from one place, and not on real tool calls.',
  reads: ['timing'],
  claim: 'always',
  ...NO_REPLIES,
  outcomes: {
    prompt: { points: 4, means: `At most ${PROMPT_MS} ms.` },
    slow: { points: 2, means: `At most ${SLOW_MS} ms.`, fix: FIX },
    very_slow: { points: 0, means: `Over ${SLOW_MS} ms.`, fix: FIX },
  },
  judge({ timing }) {
    if (timing.medianMs <= PROMPT_MS) return { outcome: 'prompt', evidence: timing };
    return { outcome: timing.medianMs <= SLOW_MS ? 'slow' : 'very_slow', evidence: timing };
  },
});
