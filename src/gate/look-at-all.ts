import PQueue from 'p-queue';
import { assertOneOrigin, type GivenCredentials, withGiven } from './given-credentials.js';
import { lookAt, type Sighting } from './look-at.js';
import { CONCURRENCY, type LookOptions } from './observe-launch.js';
import type { Pair } from './pairing.js';

export interface GateOptions extends LookOptions {
  readonly lockPath: string;
  readonly credentials?: GivenCredentials;
}

/** A sighting for each pair, in order; none for a server that its config file no longer has. */
export function lookAtAll(pairs: readonly Pair[], options: GateOptions): Promise<(Sighting | undefined)[]> {
  if (options.credentials) assertOneOrigin(pairs);
  return new PQueue({ concurrency: CONCURRENCY }).addAll(
    pairs.map(
      ({ declared }) =>
        async () =>
          declared && lookAt(withGiven(declared, options.credentials), options),
    ),
  );
}
