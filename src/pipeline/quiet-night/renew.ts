import { digestText } from '../../../scoring/digest.js';
import { recentChanges } from '../../../scoring/drift/change-log.js';
import { nextBaselines } from '../../../scoring/drift/next-history.js';
import type { Judgement } from '../../../scoring/judge.js';
import { FULL_PROBE_NIGHTS } from '../../../scoring/observation/carried.js';
import type { Observation } from '../../../scoring/observation/observation.js';
import type { LabelOverride } from '../../../scoring/report.js';
import { judgeMovingParts, reportTerms } from '../../../scoring/unchanged.js';
import type { Blobs } from '../../store/blobs.js';
import { packObservation } from '../../store/packing/observation.js';
import { renewReport } from '../../store/packing/report.js';
import type { RenewedResult } from '../../store/runs/pack-results.js';
import type { PublishedResult } from '../../store/runs/staging.js';
import type { LastNight, ServerMemory } from '../../store/server-memory.js';
import { nextPast } from '../assessing/next-past.js';
import { hasTransientFailure } from '../observing/transient-failure.js';
import { nextVisits, renewedVisits } from './next-visits.js';

const TERMS_LENGTH = 32;

/** What a later night needs in order to find this one's results unchanged. */
export function lastNightOf(
  observation: Observation,
  { dimensions, scored }: Judgement,
  overrides: readonly LabelOverride[],
  { lastNight }: ServerMemory,
  blobs: Blobs,
): LastNight {
  return {
    observation: packObservation(observation, blobs).digest,
    terms: digestOfTerms(reportTerms(observation, overrides, dimensions)),
    scored,
    quietNightsLeft: quietNightsLeft(observation.name, lastNight),
    visits: nextVisits(observation, dimensions, blobs),
  };
}

/** Tonight's result without judging the server again; `undefined` unless its report would be the published one. */
export function renew(
  observation: Observation,
  { memory, published }: { readonly memory: ServerMemory; readonly published?: PublishedResult },
  overrides: readonly LabelOverride[],
  blobs: Blobs,
): Omit<RenewedResult, 'serverId'> | undefined {
  const { lastNight } = memory;
  if (!lastNight || !published) return undefined;
  const packed = packObservation(observation, blobs);
  if (packed.digest !== lastNight.observation) return undefined;
  const { status } = published.report;
  const moving = judgeMovingParts(observation, overrides, { scored: lastNight.scored, status });
  const hasDrifted = moving.drift.state === 'assessed' && moving.drift.level !== 'none';
  if (hasDrifted || digestOfTerms(moving.terms) !== lastNight.terms) return undefined;

  const history = {
    ...observation.history,
    baselines: nextBaselines(observation),
    changes: recentChanges(observation),
  };
  return {
    ...{ published, observedAt: observation.observedAt, observation: packed },
    report: renewReport(published.report, moving, blobs),
    failed: hasTransientFailure(observation.endpoints.filter(({ kind }) => kind !== 'package')),
    memory: {
      ...memory,
      ...nextPast(history, status, memory, blobs),
      packagesCheckedAt: memory.packagesCheckedAt && observation.observedAt,
      lastNight: {
        ...lastNight,
        quietNightsLeft: quietNightsLeft(observation.name, lastNight),
        visits: renewedVisits(lastNight.visits, observation),
      },
    },
  };
}

function digestOfTerms(terms: string): string {
  return digestText(terms).slice(0, TERMS_LENGTH);
}

/** The first wait depends on the name, so that the full probes of a host's servers are spread over the week. */
function quietNightsLeft(name: string, last: LastNight | undefined): number {
  if (!last) return Number.parseInt(digestText(name).slice(0, 8), 16) % FULL_PROBE_NIGHTS;
  return (last.quietNightsLeft + FULL_PROBE_NIGHTS - 1) % FULL_PROBE_NIGHTS;
}
