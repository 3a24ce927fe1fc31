import type { Carried } from '../../../scoring/observation/carried.js';
import { packageOf } from '../../../scoring/observation/endpoint-key.js';
import {
  type Endpoint,
  type Observation,
  upgradeObservation,
} from '../../../scoring/observation/observation.js';
import { NOT_ATTEMPTED } from '../../../scoring/observation/probe-result.js';
import type { Probes } from '../../../scoring/observation/probes.js';
import { LIST_PROBES } from '../../../scoring/observation/read-list.js';
import { Blobs, splitByBytes } from '../blobs.js';
import type { Database } from '../schema.js';
import { historyDigests, type PackedHistory, packHistory, unpackHistory } from './history.js';
import type { Packed } from './packed.js';

/** In the body, each list and each set of cards is replaced by a list of one digest. */
export type Body = Omit<Observation, 'observedAt' | 'history'>;

interface Nightly {
  readonly observedAt: string;
  readonly timings: (Probes['timing'] | null)[];
  readonly history: PackedHistory | null;
  /** Absent when every result is tonight's. */
  readonly carried?: (Carried | null)[];
  /** When each package was checked. Absent when there is none. */
  readonly checkedAt?: (string | null)[];
}

export function packObservation(observation: Observation, blobs: Blobs): Packed {
  const { observedAt, history, endpoints, ...rest } = observation;
  const body: Body = {
    ...rest,
    endpoints: putLists(endpoints, blobs).map((endpoint) => withTimes(endpoint, NOT_ATTEMPTED, '', null)),
  };
  const carried = endpoints.map((endpoint) => (endpoint.probed && endpoint.carried) || null);
  const nightly: Nightly = {
    observedAt,
    ...(carried.some(Boolean) && { carried }),
    timings: endpoints.map((endpoint) => (endpoint.probed ? endpoint.probes.timing : null)),
    history: history && packHistory(history, blobs),
    ...(endpoints.some(packageOf) && {
      checkedAt: endpoints.map((one) => packageOf(one)?.checkedAt ?? null),
    }),
  };
  return { digest: blobs.put(body), nightly: JSON.stringify(nightly) };
}

/** Puts the endpoints' lists into `blobs`. An unchanged server's history then needs nothing loaded. */
export function putLists(endpoints: readonly Endpoint[], blobs: Blobs): Endpoint[] {
  return endpoints.map((endpoint) => mapLists(endpoint, (items) => [blobs.put(items)]));
}

/** Each row with its observation, in order, and in parts that fit in memory. */
export async function* unpackObservations<Row extends Packed>(
  db: Database,
  rows: readonly Row[],
): AsyncGenerator<{ row: Row; observation: Observation }[]> {
  for (const some of await splitByBytes(db, rows, ({ digest }) => ({ digests: [digest] }))) {
    const bodies = new Blobs();
    await bodies.load(
      db,
      some.map(({ digest }) => digest),
    );
    const halves = some.map((row) => {
      const body = bodies.get<Body>(row.digest);
      const nightly: Nightly = JSON.parse(row.nightly);
      const digests = [...body.endpoints.flatMap(listDigests), ...historyDigests(nightly.history)];
      return { row, body, nightly, digests };
    });
    for (const part of await splitByBytes(db, halves, ({ digests }) => ({ digests }))) {
      const lists = new Blobs();
      await lists.load(
        db,
        part.flatMap(({ digests }) => digests),
      );
      yield part.map(({ row, body, nightly }) => ({ row, observation: observationOf(body, nightly, lists) }));
    }
  }
}

function observationOf(body: Body, nightly: Nightly, lists: Blobs): Observation {
  return upgradeObservation({
    ...body,
    observedAt: nightly.observedAt,
    endpoints: body.endpoints
      .map((endpoint) => mapLists(endpoint, ([digest]) => lists.get(String(digest))))
      .map((endpoint, index) =>
        withTimes(
          endpoint,
          nightly.timings[index] ?? NOT_ATTEMPTED,
          nightly.checkedAt?.[index] ?? '',
          nightly.carried?.[index] ?? null,
        ),
      ),
    history: nightly.history && unpackHistory(nightly.history, lists),
  });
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

function withTimes(
  endpoint: Endpoint,
  timing: Probes['timing'],
  checkedAt: string,
  carried: Carried | null,
): Endpoint {
  if (!endpoint.probed) return endpoint;
  const { carried: _, ...rest } = endpoint;
  const { probes, package: record } = rest;
  return {
    ...rest,
    probes: { ...probes, timing },
    ...(record && { package: { ...record, checkedAt } }),
    ...(carried && { carried }),
  };
}
