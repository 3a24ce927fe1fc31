import { existsSync } from 'node:fs';
import { InputError } from '../../common/errors.js';
import type { Environment } from '../../net/index.js';
import { type ClientPlace, clientPlaces } from './client-places.js';
import { readClientConfig } from './read-client-config.js';

export interface FoundConfig extends ClientPlace {
  /** The names of its servers; `null` when the file could not be read. */
  readonly servers: string[] | null;
  readonly problem?: string;
}

/** The clients' files that exist in the usual places. Nothing is started or dialled. */
export function findClientConfigs(env: Environment, cwd: string): Promise<FoundConfig[]> {
  const present = clientPlaces(env, cwd).filter(({ path }) => existsSync(path));
  return Promise.all(present.map((place) => describe(place, env)));
}

async function describe(place: ClientPlace, env: Environment): Promise<FoundConfig> {
  try {
    const { entries } = await readClientConfig(place.path, env);
    return { ...place, servers: entries.map(({ name }) => name) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...place, servers: null, problem: error.message };
  }
}
