import { type Change, isAtLeast, type Level, worstLevel } from '../diff/change.js';
import { diffSurfaces } from '../diff/index.js';
import { withOverrides } from '../diff/with-overrides.js';
import { once } from '../engine/once.js';
import { isSameKey, keyOf } from '../observation/endpoint-key.js';
import type { Surface } from '../observation/history.js';
import { HISTORY_DAYS } from '../observation/history.js';
import type { Endpoint, Observation } from '../observation/observation.js';
import type { LabelOverride } from '../report.js';
import { baselineOf, goodSurfaceOf, isListed, isSameKind } from './baselines.js';
import { hasNewVersion, plainToolsOf, surfaceOf, wasReadPlainly } from './surface.js';

const DAY_MS = 86_400_000;

/** Two successive surfaces of one endpoint, and their changes as the current method grades them. */
export interface DriftStep {
  readonly before: Surface;
  readonly after: Surface;
  readonly level: Level;
  readonly changes: readonly Change[];
}

/** A step that counts against an endpoint unless a new version has come since. */
export interface VersionedDriftStep extends DriftStep {
  readonly versioned: boolean;
}

/** A server's changes: tonight's, and those of its history graded anew. */
export class ChangeLog {
  readonly #observation: Observation;
  readonly #overrides: readonly LabelOverride[];

  constructor(observation: Observation, overrides: readonly LabelOverride[]) {
    this.#observation = observation;
    this.#overrides = overrides;
  }

  /** A step for each endpoint that has both a baseline and a good surface. */
  readonly tonight = once((): DriftStep[] =>
    this.#observation.endpoints.flatMap((endpoint) => {
      const before = baselineOf(this.#observation, endpoint);
      const after = before && goodSurfaceOf(this.#observation, endpoint);
      if (!before || !after) return [];
      // Lists are compared as the same kind of client saw them, so a change in our client is not the server's.
      const plain = wasReadPlainly(before) && plainToolsOf(endpoint);
      return this.#grade(before, plain ? { ...after, tools: plain, clientCapabilities: [] } : after);
    }),
  );

  /** The breaking and escalating steps that still count, oldest first and tonight's included. */
  readonly serious = once((): DriftStep[] => {
    // A report made without credentials neither quotes nor counts what only they showed.
    const signsIn = this.#observation.endpoints.some((endpoint) => endpoint.probed && endpoint.authenticated);
    const earlier = recentChanges(this.#observation)
      .filter(({ after }) => signsIn || !after.signedIn)
      .map(({ before, after }) => this.#grade(before, after));
    return [...earlier, ...this.tonight()].filter(isSerious);
  });

  /** The serious steps of one endpoint, and of any of its kind that is no longer listed. */
  of(endpoint: Endpoint): VersionedDriftStep[] {
    const key = keyOf(endpoint);
    const now = surfaceOf(this.#observation, endpoint);
    return this.serious()
      .filter(
        ({ after }) =>
          isSameKey(after, key) || (isSameKind(after, key) && !isListed(this.#observation, after)),
      )
      .map((step) => ({
        ...step,
        versioned: [step.after, now].some((later) => later && hasNewVersion(step.before, later)),
      }));
  }

  #grade(before: Surface, after: Surface): DriftStep {
    const changes = withOverrides(diffSurfaces(before, after).changes, after.tools, this.#overrides);
    return { before, after, level: worstLevel(changes), changes };
  }
}

export function isSerious({ level }: { readonly level: Level }): boolean {
  return isAtLeast(level, 'breaking');
}

/** The changes in an observation's history that have not yet expired. */
export function recentChanges({ history, observedAt }: Observation): { before: Surface; after: Surface }[] {
  const earliest = Date.parse(observedAt) - HISTORY_DAYS * DAY_MS;
  return history?.changes.filter(({ after }) => Date.parse(after.observedAt) >= earliest) ?? [];
}
