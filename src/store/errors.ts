import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, InputError, messageOf } from '../common/errors.js';

/** The store is missing, down, in use or from a newer release. */
export class StoreError extends InputError {
  override readonly name: string = 'StoreError';
}

/** Another run, rescoring or import is under way. */
export class StoreBusyError extends StoreError {
  override readonly name: string = 'StoreBusyError';

  constructor(location: string) {
    super(`another run, rescoring or import is under way in ${location}; try again when it has ended`);
  }
}

export function needsPostgresError(): StoreError {
  return new StoreError('workers need PostgreSQL: give --database-url or set DATABASE_URL');
}

// SQLSTATE classes: connection lost, transaction rolled back, out of resources, shutting down or starting.
const TRANSIENT_STATE = /^(08|40|53|57P)/;
const TRANSIENT_SOCKET = new Set(['ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'EAI_AGAIN']);
const TRANSIENT_MESSAGE =
  /Connection terminated|not queryable|timeout (exceeded when trying to connect|expired)|stopped answering/;

/** Long enough for PostgreSQL to restart or fail over. */
const MAX_OUTAGE_MS = 60_000;
const TRIES_OTHERWISE = 3;

/** Whether the database, and not our code, raised the error. */
export function isDatabaseError(error: unknown): boolean {
  return isOutage(error) || (error instanceof Error && 'severity' in error);
}

/** Repeats idempotent work through a restart of the database. */
export async function withRetries<Result>(work: () => Promise<Result>): Promise<Result> {
  const giveUpAt = Date.now() + MAX_OUTAGE_MS;
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!isDatabaseError(error)) throw error;
      const worthAnother = isOutage(error) ? Date.now() < giveUpAt : tries < TRIES_OTHERWISE;
      if (!worthAnother) throw new StoreError(`the database failed: ${messageOf(error)}`, { cause: error });
      await sleep(Math.min(50 * 2 ** tries, 1000));
    }
  }
}

function isOutage(error: unknown): boolean {
  if (error instanceof InputError) return false;
  const code = codeOf(error) ?? '';
  return TRANSIENT_STATE.test(code) || TRANSIENT_SOCKET.has(code) || TRANSIENT_MESSAGE.test(messageOf(error));
}
