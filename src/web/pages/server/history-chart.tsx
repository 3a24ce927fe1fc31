import { BAND_FLOORS, MAX_SCORE } from '../../../../scoring/engine/formula.js';
import { statusWords } from '../../../common/text/status-words.js';
import { counted, moment } from '../../../common/text/wording.js';
import type { HistoryEntry } from '../../../store/queries/index.js';

const [TOP, FLOOR, HEIGHT] = [10, 140, 164];
const MARK = 4;

/** A run that was set aside moved no published score, so the chart shows a gap for it. */
export function plottedScore({ score, setAside }: HistoryEntry): number | null {
  return setAside === null ? score : null;
}

const yOf = (score: number) => Math.round(FLOOR - (score / MAX_SCORE) * (FLOOR - TOP));

/** The score run by run, oldest first. Across, it is laid out in percentages, so its text keeps its size. */
export function HistoryChart({ runs }: { runs: readonly HistoryEntry[] }) {
  const xOf = (index: number) =>
    `${(runs.length > 1 ? 10 + (index / (runs.length - 1)) * 88 : 54).toFixed(2)}%`;
  const scores = runs.map(plottedScore);
  const known = scores.filter((score) => score !== null);
  const [first, last] = [runs[0], runs.at(-1)].map((run) => run?.observedAt.slice(0, 10));
  const inWords = `The score over ${counted(runs.length, 'run')}: ${known[0]} at first, ${known.at(-1)} at last`;
  return (
    <figure>
      <svg class="chart" height={HEIGHT} role="img" aria-label={inWords}>
        {[MAX_SCORE, ...BAND_FLOORS.map(({ from }) => from)].map((score) => (
          <>
            <line class="axis" x1="28" x2="100%" y1={yOf(score)} y2={yOf(score)} />
            <text x="22" y={yOf(score) + 4} text-anchor="end">
              {score}
            </text>
          </>
        ))}
        {scores.map((score, index) => {
          const next = scores[index + 1] ?? null;
          if (score === null || next === null) return null;
          return <line class="trend" x1={xOf(index)} y1={yOf(score)} x2={xOf(index + 1)} y2={yOf(next)} />;
        })}
        {runs.map((run, index) => (
          <Point run={run} x={xOf(index)} />
        ))}
        <text x={xOf(0)} y={HEIGHT - 3} text-anchor={runs.length > 1 ? 'start' : 'middle'}>
          {first}
        </text>
        {runs.length > 1 && (
          <text x="100%" y={HEIGHT - 3} text-anchor="end">
            {last}
          </text>
        )}
      </svg>
      <figcaption class="small muted">
        The score at each run. A filled point is live, a hollow one is not, and × had no score. A dotted line
        rises to the ceiling.
      </figcaption>
    </figure>
  );
}

function Point({ run, x }: { run: HistoryEntry; x: string }) {
  const score = plottedScore(run);
  return (
    <g>
      <title>{`${moment(run.observedAt)}: ${statusWords(run.status, run.reason).label}, score ${score ?? 'none'}`}</title>
      {score === null ? (
        <text x={x} y={FLOOR - MARK} text-anchor="middle">
          ×
        </text>
      ) : (
        <>
          <line class="reach" x1={x} x2={x} y1={yOf(score)} y2={yOf(run.ceiling ?? score)} />
          <circle class={run.status === 'live' ? undefined : 'hollow'} cx={x} cy={yOf(score)} r={MARK} />
        </>
      )}
    </g>
  );
}
