import { defineDimension } from '../../engine/define-dimension.js';
import { UPTIME_RUNS } from '../../observation/history.js';

/** One bad night in a month costs nothing. */
const STEADY_PERCENT = 95;
const PATCHY_PERCENT = 80;
const FIX = 'Keep the server up; earlier outages stop counting as new runs replace them.';

export const uptime = defineDimension({
  id: 'uptime',
  title: 'Uptime',
  checks: `The share of earlier runs that found the server up, over the last ${UPTIME_RUNS} that found it up or down.`,
  basis: 'Our judgement. Asking for credentials is up; throttling and our own faults are not counted.',
  blindSpot: 'A run is one moment of a day.',
  reads: ['uptime'],
  claim: 'answers',
  zeroPoint: 0,
  zeroPointReason: 'A good past earns nothing while the server is dead.',
  outcomes: {
    steady: { points: 4, means: `Up in at least ${STEADY_PERCENT}% of runs.` },
    patchy: { points: 2, means: `Up in at least ${PATCHY_PERCENT}% of runs.`, fix: FIX },
    often_down: { points: 0, means: `Up in under ${PATCHY_PERCENT}% of runs.`, fix: FIX },
  },
  judge({ uptime: evidence }) {
    const percent = (evidence.up * 100) / evidence.runs;
    if (percent >= STEADY_PERCENT) return { outcome: 'steady', evidence };
    return { outcome: percent >= PATCHY_PERCENT ? 'patchy' : 'often_down', evidence };
  },
});
