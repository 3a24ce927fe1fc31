import { DIMENSIONS } from '../../../scoring/dimensions/index.js';
import { MAX_POINTS } from '../../../scoring/engine/formula.js';
import {
  type Carried,
  carriedSince,
  type EarlierVisit,
  visitDigests,
} from '../../../scoring/observation/carried.js';
import type { Observation, ProbedEndpoint } from '../../../scoring/observation/observation.js';
import { PROBE_IDS, type ProbeId, type Probes } from '../../../scoring/observation/probes.js';
import { LIST_PROBES } from '../../../scoring/observation/read-list.js';
import type { DimensionResult } from '../../../scoring/report.js';
import { isGated } from '../../../scoring/status.js';
import { groupedBy } from '../../common/grouped-by.js';
import type { Blobs } from '../../store/blobs.js';

const EVERY_NIGHT: readonly ProbeId[] = [
  'handshake',
  ...LIST_PROBES,
  'timing',
  'traffic',
  'challenge',
  'tls',
];
const SOURCES_OF = new Map<string, readonly string[]>(DIMENSIONS.map(({ id, sources }) => [id, sources]));

/** What the next night may assume of each remote that answered. `dimensions` are each endpoint's. */
export function nextVisits(
  { endpoints, observedAt }: Observation,
  dimensions: readonly (readonly DimensionResult[])[],
  blobs: Blobs,
): EarlierVisit[] {
  return endpoints.flatMap((endpoint, index) => {
    if (!endpoint.probed || endpoint.kind !== 'remote' || endpoint.url === null) return [];
    const { url, declaredTransport: type, authenticated, probes } = endpoint;
    const { handshake } = probes;
    if (handshake.state !== 'ok' && !isGated(handshake)) return [];
    const costly = costlyProbes(dimensions[index] ?? []);
    const cardUrls = cardsToFetch(probes, costly);
    const kept = lastingProbes(probes, costly).filter((id) => id !== 'cards' || cardUrls?.length === 0);
    return {
      ...{ url, type, authenticated, cardUrls },
      ...visitDigests(probes, (items) => blobs.put(items)),
      ...wayIn(probes),
      carried: withDates(kept, endpoint, observedAt),
    };
  });
}

/** The visits after a night that found the same results. Only the dates of those that were probed again move. */
export function renewedVisits(visits: readonly EarlierVisit[], observation: Observation): EarlierVisit[] {
  return visits.map((visit) => {
    const endpoint = remoteOf(observation, visit);
    const kept = PROBE_IDS.filter((id) => carriedSince(visit.carried, id));
    return endpoint ? { ...visit, carried: withDates(kept, endpoint, observation.observedAt) } : visit;
  });
}

export function remoteOf(
  { endpoints }: Pick<Observation, 'endpoints'>,
  { url, type }: Pick<EarlierVisit, 'url' | 'type'>,
): ProbedEndpoint | undefined {
  const endpoint = endpoints.find((one) => one.url === url && one.declaredTransport === type);
  return endpoint?.probed ? endpoint : undefined;
}

function wayIn({ handshake, challenge }: Probes): Pick<EarlierVisit, 'era' | 'transport'> {
  if (handshake.state === 'ok')
    return handshake.value.era === 'legacy' ? { era: 'legacy', transport: handshake.value.transport } : {};
  return challenge.state === 'ok' && challenge.value?.method === 'initialize' ? { era: 'legacy' } : {};
}

function costlyProbes(dimensions: readonly DimensionResult[]): Set<string> {
  const costly = dimensions.filter(({ points }) => points !== null && points < MAX_POINTS);
  return new Set(costly.flatMap(({ id }) => SOURCES_OF.get(id) ?? []));
}

/** The results that cost no points, less those that another probe needs on the same night. */
function lastingProbes(probes: Probes, costly: ReadonlySet<string>): ProbeId[] {
  const lasts = (id: ProbeId) => probes[id].state === 'ok' && !costly.has(id);
  // The issuer is named by the resource's metadata, so the two are probed together.
  const issuerLasts = lasts('issuerMetadata') || probes.issuerMetadata.state === 'missing';
  return PROBE_IDS.filter((id) => {
    if (id === 'resourceMetadata' || id === 'issuerMetadata') return lasts('resourceMetadata') && issuerLasts;
    if (id === 'unknownTool' && !hadPlainTraffic(probes)) return false;
    return lasts(id) && !EVERY_NIGHT.includes(id);
  });
}

/** Otherwise what was recorded may have come from the call of an unknown tool, and would vanish without it. */
function hadPlainTraffic({ traffic, challenge }: Probes): boolean {
  return (
    traffic.state === 'ok' &&
    Object.values(traffic.value).every((records) => records.length === 0) &&
    challenge.state === 'ok' &&
    challenge.value === null
  );
}

/** `undefined` asks for a search: where a card is all that can show the tools, is faulty, or came from a catalog. */
function cardsToFetch({ cards, tools }: Probes, costly: ReadonlySet<string>): string[] | undefined {
  if (cards.state !== 'ok' || tools.state !== 'ok') return undefined;
  if (cards.value.length > 0 && costly.has('cards')) return undefined;
  return cards.value.some(({ location }) => location === 'catalog')
    ? undefined
    : cards.value.map(({ url }) => url);
}

function withDates(ids: readonly ProbeId[], { carried }: ProbedEndpoint, tonight: string): Carried {
  const dateOf = (id: ProbeId) => carriedSince(carried, id) ?? tonight;
  return groupedBy(ids, dateOf).map((probes) => ({ observedAt: dateOf(probes[0]), probes }));
}
