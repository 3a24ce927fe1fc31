import { afterAll, beforeAll } from 'vitest';
import { createApp } from '../../src/web/index.js';
import { fillStore } from './filled-store.js';
import { useStore } from './stores.js';

/**
 * For the enclosing suite, a filled store with the app on it: all that `useStore` and `fillStore` give, and
 * `app`, `get(path, init)` for a response and `json(path)` for its body. `held` is a store to use instead.
 */
export function useSite(options = {}, held = useStore(undefined, { keep: true })) {
  const site = {
    get: (path, init = undefined) => site.app.request(path, init),
    json: async (path) => (await site.get(path)).json(),
  };
  beforeAll(async () => {
    Object.assign(site, held, await fillStore(held.store));
    site.app = createApp(held.store, options);
  });
  afterAll(() => site.close?.());
  return site;
}
