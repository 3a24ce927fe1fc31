import { isSerious } from '../../drift/change-log.js';
import { defineDimension } from '../../engine/define-dimension.js';
import { HISTORY_DAYS } from '../../observation/history.js';
import { examplesOf } from '../../quote.js';

const FIX =
  'Give the server a new version, in its handshake or its listing, when its tools change in this way.';

export const changeDiscipline = defineDimension({
  id: 'change_discipline',
  title: 'Changes come with a version',
  checks: `No breaking change or gain of a capability in the last ${HISTORY_DAYS} days came without a new version.`,
  basis: 'Our judgement: a version is the only sign that a client has that what it reviewed has changed.',
  blindSpot:
    'A change that is made and undone between two runs is not seen, nor is a change in behaviour alone.',
  reads: ['changes'],
  claim: 'always',
  zeroPoint: 0,
  zeroPointReason: 'A dead server does not change, and that is not stability.',
  outcomes: {
    steady: { points: 4, means: 'There was no such change.' },
    versioned: { points: 4, means: 'Each such change has had a new version, then or since.' },
    silent_break: { points: 1, means: 'A valid call stopped being valid, under the same version.', fix: FIX },
    silent_gain: { points: 0, means: 'A capability was gained under the same version.', fix: FIX },
  },
  judge({ changes: steps }) {
    if (steps.length === 0) return { outcome: 'steady' };
    const silent = steps
      .filter(({ versioned }) => !versioned)
      .flatMap(({ changes }) => changes.filter(isSerious));
    if (silent.length === 0) return { outcome: 'versioned' };
    const outcome = silent.some(({ level }) => level === 'escalation') ? 'silent_gain' : 'silent_break';
    return {
      outcome,
      evidence: { examples: examplesOf(silent.map(({ subject, tool }) => tool || subject)) },
    };
  },
});
