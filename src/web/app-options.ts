import type { OpenAPIHono } from '@hono/zod-openapi';
import type { Hono } from 'hono';
import type { Environment } from '../net/index.js';
import type { ServerFilter } from '../store/queries/index.js';
import type { RegistryDecisions } from './decisions-file.js';

export interface AppOptions {
  /** The origin that the public uses, for links in feeds and snippets. Default: that of each request. */
  readonly publicUrl?: string;
  /** An email address or URL for disputes and opting out. */
  readonly contact?: string;
  /** What `/v0.1/servers` offers. Default: every listed server. */
  readonly registryFilter?: ServerFilter;
  /** The servers that it offers or refuses by name, whatever the filter says. */
  readonly registryDecisions?: RegistryDecisions;
  /** Every request but `/healthz` must give it, as a bearer token or a Basic password. At least 16 characters. */
  readonly token?: string;
  /** Takes the place of `token` for `/metrics`. */
  readonly metricsToken?: string;
  /** Requests a minute from one client; 0 for no limit. Default 6,000. */
  readonly rateLimit?: number;
  /** The proxies whose `X-Forwarded-For` is believed: addresses and CIDR ranges, or a number of hops. */
  readonly trustProxy?: readonly string[] | number;
  /** Further routes, served with the same headers and limits. */
  readonly routes?: Hono;
  /** Where `ASSAY_COMMIT` is read. Default `process.env`. */
  readonly env?: Environment;
  readonly now?: () => Date;
  /** Called with the error behind each 500 or 503. */
  readonly onError?: (error: unknown) => void;
}

/** What the API's routes and the pages are given: the options, with these always set. */
export interface SiteOptions extends AppOptions {
  readonly now: () => Date;
  /** The public origin for a request, with no slash at its end. */
  readonly originOf: (requestUrl: string) => string;
  /** The document served at `/openapi.json`. */
  readonly openApi: () => OpenApiDocument;
}

export type OpenApiDocument = ReturnType<OpenAPIHono['getOpenAPI31Document']>;
