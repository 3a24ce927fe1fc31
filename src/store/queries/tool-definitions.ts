import { declaredCardOf } from '../../../scoring/card/declared-card.js';
import { type Observation, upgradeObservation } from '../../../scoring/observation/observation.js';
import { listOf } from '../../../scoring/observation/read-list.js';
import type { Report } from '../../../scoring/report.js';
import { getReplayBundle } from '../reports/current-reports.js';
import type { Store } from '../store.js';

/**
 * The definitions that a published report's `tools` were labelled from, in the same order, so that an
 * evidence pointer can be followed. `null` when it has none, or a newer report has been published since.
 */
export async function getToolDefinitions(store: Store, report: Report): Promise<unknown[] | null> {
  if (report.tools === null) return null;
  const observation = (await getReplayBundle(store, report.name))?.observation;
  if (observation?.observedAt !== report.observedAt) return null;
  return definitionsIn(observation, report);
}

/** The same, from the report's own observation. */
export function definitionsIn(observation: Observation, report: Report): unknown[] | null {
  for (const endpoint of observation.endpoints) {
    if (!endpoint.probed || endpoint.url !== report.url) continue;
    if (endpoint.package && endpoint.package.identifier !== report.package?.identifier) continue;
    const tools = listOf(endpoint.probes, 'tools');
    if (tools.state === 'ok' && tools.value.items.length === report.tools?.length) return tools.value.items;
  }
  return null;
}

/** The same for the tools of `declared`. */
export async function getDeclaredDefinitions(store: Store, report: Report): Promise<unknown[] | null> {
  if (!report.declared) return null;
  const observation = (await getReplayBundle(store, report.name))?.observation;
  if (observation?.observedAt !== report.observedAt) return null;
  return declaredCardOf(upgradeObservation(observation), report.url)?.tools ?? null;
}
