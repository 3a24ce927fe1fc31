import { PROBES, type ProbeId } from '../observation/probes.js';
import type { Report } from '../report.js';
import { isGated } from '../status.js';
import type { Cap } from './caps.js';
import { fixSubjectsOf } from './fix-subjects.js';
import { lostToHistory, MAX_POINTS, MAX_SCORE, roundTo, type Totals } from './formula.js';
import type { DimensionRun } from './run-dimension.js';
import type { Subject } from './subject.js';

type Fix = Report['fixes'][number];

/**
 * What would raise the score, most first. Dimensions that one probe stopped share one fix, and the fix that
 * lifts a cap gains what the cap took as well.
 */
export function fixesOf(
  subject: Subject,
  runs: readonly DimensionRun[],
  totals: Totals,
  caps: readonly Cap[],
): Fix[] {
  const byCause = new Map<string, Fix>();
  const causeOf = (run: DimensionRun) => (run.stoppedBy ? `probe ${run.stoppedBy}` : run.dimension.id);
  for (const run of runs) {
    const { points } = run.result;
    if (points === null || points === MAX_POINTS || (run.onlyLowers && lostToHistory(run) === 0)) continue;
    const fix = byCause.get(causeOf(run)) ?? {
      dimension: run.dimension.id,
      gain: 0,
      fix: adviceFor(run, subject),
      ...(run.shortfalls?.length ? { subjects: fixSubjectsOf(run.shortfalls) } : {}),
    };
    fix.gain +=
      (MAX_POINTS - points) * run.weight * totals.unit * (run.onlyLowers ? totals.score / MAX_SCORE : 1);
    byCause.set(causeOf(run), fix);
  }
  for (const cap of caps) {
    const run = runs.find(({ dimension }) => dimension.id === cap.dimension);
    const fix = run && byCause.get(causeOf(run));
    if (fix) fix.gain += Math.max(0, totals.score - cap.limit);
  }
  return [...byCause.values()]
    .map((fix) => ({ ...fix, gain: roundTo(fix.gain, 1) }))
    .sort((a, b) => b.gain - a.gain);
}

function adviceFor({ dimension, result, stoppedBy }: DimensionRun, subject: Subject): string {
  if (stoppedBy) return adviceForProbe(stoppedBy, subject);
  const outcome = result.outcome === undefined ? undefined : dimension.outcomes[result.outcome];
  return outcome?.fix ?? `Not seen. What would show it: ${dimension.seen?.by}`;
}

function adviceForProbe(probe: ProbeId, subject: Subject): string {
  const title = PROBES[probe].title;
  if (subject.endpoint.package?.outcome === 'not_installable') return 'Make the listed version installable.';
  if (isGated(subject.seen[probe])) {
    return `Answer ${title} without credentials, or score the server yourself with \`assay check --header\`.`;
  }
  return `Make ${title} complete; the points that depend on it can't be earned until it does.`;
}
