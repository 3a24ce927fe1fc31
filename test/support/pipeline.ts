import { onTestFinished } from 'vitest';
import { runPipeline } from '../../src/pipeline/run-pipeline.js';
import { startFleet } from './fleet.js';
import { startMockRegistry } from './mock-registry.js';

/** The flags of a run over loopback servers. */
export const LOCAL_RUN_FLAGS = ['--allow-private', '--host-rate', '0'];

/** One run over loopback servers, with no waits. */
export function runNight(store, registry, options = {}) {
  return runPipeline(store, {
    registry,
    allowPrivate: true,
    hostRate: 0,
    secondTryDelayMs: 0,
    env: {},
    ...options,
  });
}

/** A fleet that is closed when the current test ends. */
export async function fleetFor(options) {
  const fleet = await startFleet(options);
  onTestFinished(fleet.close);
  return fleet;
}

/** A registry that is closed when the current test ends. */
export async function registryFor(options) {
  const registry = await startMockRegistry(options);
  onTestFinished(registry.close);
  return registry;
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function countRows({ db }, table) {
  const { rows } = await db
    .selectFrom(table)
    .select((query) => query.fn.countAll().as('rows'))
    .executeTakeFirstOrThrow();
  return Number(rows);
}

export function storedEvents({ db }) {
  return db.selectFrom('events').select(['kind', 'alert']).orderBy('id').execute();
}
