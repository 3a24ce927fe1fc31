import type { JsonObject } from '../json/values.js';
import { OFFICIAL_META } from '../src/catalog/index.js';
import type { App, Example } from './example.js';
import { listen, type Site } from './hosting/listen.js';
import { startNpmRegistry } from './hosting/npm-registry.js';
import { EXAMPLE_PACKAGES } from './packages/index.js';
import { brochure } from './servers/brochure.js';
import { clock } from './servers/clock.js';
import { library } from './servers/library.js';
import { localFiles } from './servers/local-files.js';
import { notes } from './servers/notes.js';
import { payments } from './servers/payments.js';
import { shell } from './servers/shell.js';
import { starter } from './servers/starter.js';
import { textUtils } from './servers/text-utils.js';
import { tickets } from './servers/tickets.js';
import { tides } from './servers/tides.js';
import { units } from './servers/units.js';
import { wiki } from './servers/wiki.js';
import { wordCount } from './servers/word-count.js';

export const EXAMPLES: readonly Example[] = [
  units,
  notes,
  clock,
  payments,
  shell,
  library,
  wordCount,
  tickets,
  textUtils,
  starter,
  brochure,
  tides,
  localFiles,
  wiki,
];

const PAGE_SIZE = 5;

export interface ExampleServer {
  readonly name: string;
  /** The status that it is meant to get. */
  readonly status: Example['status'];
  /** `null` when the example is only a listing. */
  readonly url: string | null;
  readonly serverJson: JsonObject;
}

export interface ExampleRegistry {
  readonly url: string;
  readonly servers: readonly ExampleServer[];
  /** The npm registry of the example packages, when they were asked for. */
  readonly npmUrl?: string;
  close(): Promise<void>;
}

/**
 * Starts every example on a loopback port of its own, and a registry that lists them. With `firstPort` they
 * take the ports from there on where they can, so that they keep their addresses from one start to the next.
 * With `packages` it lists the example packages too.
 */
export async function startExampleRegistry({
  firstPort,
  packages = false,
}: {
  firstPort?: number;
  packages?: boolean;
} = {}): Promise<ExampleRegistry> {
  const sites: Site[] = [];
  const openSite = async () => {
    const site = await listen(firstPort === undefined ? 0 : firstPort + sites.length);
    sites.push(site);
    return site;
  };
  const registry = await openSite();
  const servers: ExampleServer[] = [];
  for (const example of [...EXAMPLES, ...(packages ? EXAMPLE_PACKAGES : [])])
    servers.push(await startExample(example, openSite));
  const npmPort = firstPort === undefined ? 0 : firstPort + sites.length;
  const npm = packages
    ? await startNpmRegistry(
        EXAMPLE_PACKAGES.map((one) => one.npm),
        npmPort,
      )
    : undefined;
  if (npm) sites.push(npm);
  mountRegistry(registry.app, servers);
  const close = async () => void (await Promise.all(sites.map((site) => site.close())));
  return { url: registry.origin, servers, npmUrl: npm?.url, close };
}

async function startExample(example: Example, openSite: () => Promise<Site>): Promise<ExampleServer> {
  const { listing, status, mount, transport: type = 'streamable-http' } = example;
  if (!mount) return { name: listing.name, status, url: null, serverJson: listing };
  const { app, origin } = await openSite();
  mount(app, origin);
  const url = `${origin}/${type === 'sse' ? 'sse' : 'mcp'}`;
  return { name: listing.name, status, url, serverJson: { ...listing, remotes: [{ type, url }] } };
}

/** Each row dates from this start, because its port may have changed since the last. */
function mountRegistry(app: App, servers: readonly ExampleServer[]): void {
  const now = new Date().toISOString();
  const _meta = { [OFFICIAL_META]: { status: 'active', isLatest: true, publishedAt: now, updatedAt: now } };
  app.get('/v0.1/servers', (context) => {
    const start = servers.findIndex(({ name }) => name === context.req.query('cursor')) + 1;
    const page = servers.slice(start, start + PAGE_SIZE);
    const nextCursor = start + PAGE_SIZE < servers.length ? page.at(-1)?.name : undefined;
    return context.json({
      servers: page.map(({ serverJson }) => ({ server: serverJson, _meta })),
      metadata: { count: page.length, nextCursor },
    });
  });
}
