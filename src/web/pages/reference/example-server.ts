import { getReport, searchServers } from '../../../store/queries/index.js';
import type { Store } from '../../../store/store.js';
import { EXAMPLE_SERVER, type ExampleServer } from '../../api/examples.js';
import type { SiteOptions } from '../../app-options.js';
import { isStoreDown } from '../../http/problem.js';

const CANDIDATES = 10;
// A reader pastes these into a shell, and a stranger wrote them.
const PLAIN_NAME = /^\w[\w.-]{0,60}\/\w[\w.-]{0,60}$/;
const PLAIN_URL = /^https?:\/\/[\w.:/-]{1,120}$/;

/** A server that this site has, so that an example works as it is pasted. */
export async function exampleServer(store: Store, site: SiteOptions): Promise<ExampleServer> {
  try {
    const search = { status: ['live' as const], ...site.registryFilter, limit: CANDIDATES };
    const { items } = await searchServers(store, search, site.now());
    for (const { name } of items.filter(({ name }) => PLAIN_NAME.test(name))) {
      const url = (await getReport(store, name))?.url;
      if (url && PLAIN_URL.test(url)) return { name, url };
    }
  } catch (error) {
    // The reference is still of use while the database is down.
    if (!isStoreDown(error)) throw error;
  }
  return EXAMPLE_SERVER;
}
