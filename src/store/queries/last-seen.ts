// What we saw of a server that is down, when it last answered.
import { sql } from 'kysely';
import { toolDigest } from '../../../scoring/digest.js';
import { isDead, judge } from '../../../scoring/index.js';
import type { LabelOverride, Report, Status } from '../../../scoring/report.js';
import { overridesFor } from '../../../scoring/tools/apply-override.js';
import { storable } from '../bulk.js';
import { unpackObservations } from '../packing/observation.js';
import { unpackReport } from '../packing/report.js';
import { overrideKey } from '../server-memory.js';
import { readSetting } from '../settings.js';
import type { Store } from '../store.js';
import { definitionsIn } from './tool-definitions.js';

const ANSWERED: readonly Status[] = ['live', 'empty', 'auth_required'];

export type LastSeen = Pick<Report, 'observedAt' | 'status' | 'score'>;

export interface LastSeenReport {
  readonly report: Report;
  /** In the order of the report's tools. */
  readonly definitions: unknown[] | null;
}

/** The latest published observation in which a server answered, with its latest report. */
function lastAnswers({ db }: Store, names: readonly string[]) {
  return db
    .selectFrom('servers')
    .innerJoinLateral(
      (outer) =>
        outer
          .selectFrom('reports')
          .innerJoin('observations', (join) =>
            join
              .onRef('observations.server_id', '=', 'reports.server_id')
              .onRef('observations.run_id', '=', 'reports.run_id'),
          )
          .select(['observed_at', 'status', 'score', 'method', 'reports.digest', 'reports.nightly'])
          .select(['observations.digest as observationDigest', 'observations.nightly as observationNightly'])
          .whereRef('reports.server_id', '=', 'servers.id')
          .where('status', 'in', ANSWERED)
          .where('set_aside', 'is', null)
          .where(sql`(select state from runs where runs.id = reports.run_id)`, '=', 'published')
          .orderBy('reports.run_id', 'desc')
          .orderBy('revision', 'desc')
          .limit(1)
          .as('last'),
      (join) => join.onTrue(),
    )
    .where('servers.name', 'in', names.map(storable));
}

/** Adds `lastSeen` to each server that is down and has answered before. */
export async function withLastSeen<Server extends { name: string; status: Status }>(
  store: Store,
  servers: readonly Server[],
): Promise<(Server & { lastSeen?: LastSeen })[]> {
  const down = servers.filter(({ status }) => isDead(status)).map(({ name }) => name);
  if (down.length === 0) return [...servers];
  const rows = await lastAnswers(store, down).select(['name', 'observed_at', 'status', 'score']).execute();
  return servers.map((server) => {
    const row = rows.find(({ name }) => name === server.name);
    if (!row || !isDead(server.status)) return server;
    const { observed_at, status, score } = row;
    return { ...server, lastSeen: { observedAt: observed_at.toISOString(), status, score } };
  });
}

/** `undefined` for a server that is not down, or that never answered. */
export async function getLastSeenReport(store: Store, current: Report): Promise<LastSeenReport | undefined> {
  if (!isDead(current.status)) return undefined;
  const row = await lastAnswers(store, [current.name])
    .innerJoin('blobs', 'blobs.digest', 'last.digest')
    .select(['method', 'nightly', 'body', 'observationDigest', 'observationNightly'])
    .executeTakeFirst();
  if (!row) return undefined;
  const report = unpackReport(row);
  const packed = { digest: row.observationDigest, nightly: row.observationNightly };
  for await (const [unpacked] of unpackObservations(store.db, [packed])) {
    if (!unpacked) break;
    const { observation } = unpacked;
    const definitions = definitionsIn(observation, report);
    // Rescoring revises older reports only when asked to, so this one may predate a change of the overrides.
    const overrides = overridesFor(current.name, await readSetting(store, 'overrides'));
    if (!isOutdated(report, definitions ?? [], overrides)) return { report, definitions };
    const revised = judge(observation, { overrides });
    return { report: revised, definitions: definitionsIn(observation, revised) };
  }
  return { report, definitions: null };
}

/** Whether an override of one of its tools has been added or removed since the report was made. */
function isOutdated(report: Report, definitions: unknown[], overrides: readonly LabelOverride[]): boolean {
  const [applied, inForce] = [report.overrides.map(overrideKey), overrides.map(overrideKey)];
  const unapplied = overrides.filter((one) => !applied.includes(overrideKey(one)));
  const digests = new Set(unapplied.length > 0 ? definitions.map((tool) => toolDigest(tool)) : []);
  return (
    applied.some((key) => !inForce.includes(key)) || unapplied.some((one) => digests.has(one.toolDigest))
  );
}
