import {
  type Endpoint,
  type Observation,
  upgradeObservation,
} from '../../../scoring/observation/observation.js';
import { NOT_ATTEMPTED } from '../../../scoring/observation/probe-result.js';
import type { Probes } from '../../../scoring/observation/probes.js';
import { LIST_PROBES } from '../../../scoring/observation/read-list.js';
import { Blobs } from '../blobs.js';
import type { Database } from '../schema.js';
import { historyDigests, type PackedHistory, packHistory, unpackHistory } from './history.js';
import type { Packed } from './packed.js';

/** In the body, each list and each set of cards is replaced by a list of one digest. */
type Body = Omit<Observation, 'observedAt' | 'history'>;

interface Nightly {
  readonly observedAt: string;
  readonly timings: (Probes['timing'] | null)[];
  readonly history: PackedHistory | null;
}

export function packObservation(observation: Observation, blobs: Blobs): Packed {
  const { observedAt, history, endpoints, ...rest } = observation;
  const body: Body = {
    ...rest,
    endpoints: putLists(endpoints, blobs).map((endpoint) => withTiming(endpoint, NOT_ATTEMPTED)),
  };
  const nightly: Nightly = {
    observedAt,
    timings: endpoints.map((endpoint) => (endpoint.probed ? endpoint.probes.timing : null)),
    history: history && packHistory(history, blobs),
  };
  return { digest: blobs.put(body), nightly: JSON.stringify(nightly) };
}

/** Puts the endpoints' lists into `blobs`. An unchanged server's history then needs nothing loaded. */
export function putLists(endpoints: readonly Endpoint[], blobs: Blobs): Endpoint[] {
  return endpoints.map((endpoint) => mapLists(endpoint, (items) => [blobs.put(items)]));
}

export async function unpackObservations(db: Database, rows: readonly Packed[]): Promise<Observation[]> {
  const blobs = new Blobs();
  await blobs.load(
    db,
    rows.map(({ digest }) => digest),
  );
  const halves = rows.map((row) => ({
    body: blobs.get<Body>(row.digest),
    nightly: JSON.parse(row.nightly) as Nightly,
  }));
  await blobs.load(
    db,
    halves.flatMap(({ body, nightly }) => [
      ...body.endpoints.flatMap(listDigests),
      ...historyDigests(nightly.history),
    ]),
  );
  return halves.map(({ body, nightly }) =>
    upgradeObservation({
      ...body,
      observedAt: nightly.observedAt,
      endpoints: body.endpoints
        .map((endpoint) => mapLists(endpoint, ([digest]) => blobs.get(String(digest))))
        .map((endpoint, index) => withTiming(endpoint, nightly.timings[index] ?? NOT_ATTEMPTED)),
      history: nightly.history && unpackHistory(nightly.history, blobs),
    }),
  );
}

function listDigests(endpoint: Endpoint): string[] {
  const digests: string[] = [];
  mapLists(endpoint, (items) => {
    digests.push(String(items[0]));
    return items;
  });
  return digests;
}

function mapLists(endpoint: Endpoint, replace: (items: unknown[]) => unknown[]): Endpoint {
  if (!endpoint.probed) return endpoint;
  const probes = { ...endpoint.probes };
  for (const id of LIST_PROBES) {
    const probe = probes[id];
    if (probe.state !== 'ok' || probe.value.items.length === 0) continue;
    probes[id] = { ...probe, value: { ...probe.value, items: replace(probe.value.items) } };
  }
  const { cards } = probes;
  if (cards.state === 'ok' && cards.value.length > 0) {
    probes.cards = { ...cards, value: replace(cards.value) as typeof cards.value };
  }
  return { ...endpoint, probes };
}

function withTiming(endpoint: Endpoint, timing: Probes['timing']): Endpoint {
  return endpoint.probed ? { ...endpoint, probes: { ...endpoint.probes, timing } } : endpoint;
}
