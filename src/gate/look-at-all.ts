import { dirname, resolve } from 'node:path';
import PQueue from 'p-queue';
import { assertOneOrigin, overlay, withPaths } from './given-credentials.js';
import { lookAt, type Sighting } from './look-at.js';
import { CONCURRENCY, type LookOptions } from './observe-launch.js';
import type { Pair } from './pairing.js';

export interface GateOptions extends LookOptions {
  readonly lockPath: string;
}

/** A sighting for each pair, in order; none for a server that its config file no longer has, or switches off. */
export function lookAtAll(pairs: readonly Pair[], options: GateOptions): Promise<(Sighting | undefined)[]> {
  if (options.credentials)
    assertOneOrigin(pairs.map(({ declared }) => (declared?.disabled ? null : declared?.launch)));
  const look = async ({ declared }: Pair) => {
    if (!declared || declared.disabled) return undefined;
    const kept = withPaths(declared.credentials ?? {}, (path) => resolve(dirname(options.lockPath), path));
    return lookAt(declared, { ...options, credentials: overlay(kept, options.credentials) });
  };
  return new PQueue({ concurrency: CONCURRENCY }).addAll(pairs.map((pair) => () => look(pair)));
}
