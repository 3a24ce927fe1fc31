import { setTimeout as sleep } from 'node:timers/promises';
import type { ProbeResult } from '../../scoring/observation/probe-result.js';

const BACK_OFF_MS = 250;

/**
 * Backs off and tries once more after a 429, for the requests that the MCP client does not repeat itself.
 * A `Retry-After` holds the second try back for longer, or fails it unsent.
 */
export async function withSecondTry<Result extends ProbeResult<unknown>>(
  attempt: () => Promise<Result>,
): Promise<Result> {
  const first = await attempt();
  if (first.state !== 'failed' || first.cause !== 'throttled') return first;
  await sleep(BACK_OFF_MS);
  return attempt();
}
