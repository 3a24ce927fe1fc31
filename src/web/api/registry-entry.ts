import { isDeepStrictEqual } from 'node:util';
import { z } from '@hono/zod-openapi';
import { isObject, type JsonObject } from '../../../json/values.js';
import { OFFICIAL_META } from '../../catalog/server-json.js';
import { toListing } from '../../catalog/to-listing.js';
import type { RegistryRow } from '../../store/queries/index.js';
import { pinnedVersion } from '../../store/queries/package-keys.js';
import { type EndpointResult, listedPackage, listedRemote } from '../../store/reports/endpoint-results.js';
import type { ServerDecision } from '../decisions-file.js';
import { serverApiPath } from '../paths.js';
import { summarySchema } from './schemas.js';

export const ASSAY_META = 'mcp-assay/result';

const resultSchema = summarySchema
  .omit({ name: true, title: true, description: true, delistedAt: true })
  .extend({
    ofThisListing: z.boolean().describe('False when the listing has changed since we looked.'),
    decision: z
      .object({ verdict: z.enum(['allowed', 'denied']), reason: z.string() })
      .optional()
      .describe("What this registry's operator decided of the server by name. It is no result of ours."),
    report: z.string().describe('The address of the whole report.'),
  });

export const registryEntrySchema = z
  .object({
    server: z
      .record(z.string(), z.unknown())
      .describe(
        "The publisher's server.json. Under a filter, it keeps only the remotes and packages that pass.",
      ),
    _meta: z.object({
      [OFFICIAL_META]: z.object({
        status: z.enum(['active', 'deprecated', 'deleted']),
        statusMessage: z.string().optional(),
        publishedAt: z.string().optional(),
        updatedAt: z.iso
          .datetime()
          .describe('When the listing, our result or its passing the filter last changed.'),
        isLatest: z.boolean(),
      }),
      [ASSAY_META]: resultSchema,
    }),
  })
  .meta({ id: 'RegistryEntry', description: 'A row as the official registry serves it, with our result.' });

export function registryEntryOf(
  row: RegistryRow,
  origin: string,
  decision?: ServerDecision,
): z.infer<typeof registryEntrySchema> {
  const { name, title: _title, description: _description, delistedAt: _delistedAt, ...result } = row.summary;
  return {
    server: withoutOurMeta(row.passed ? withOnly(row.passed, row.serverJson) : row.serverJson),
    _meta: {
      [OFFICIAL_META]: {
        ...statusOf(row, decision),
        publishedAt: row.listing.publishedAt,
        updatedAt: row.updatedAt.toISOString(),
        isLatest: true,
      },
      [ASSAY_META]: { ...result, ofThisListing: row.judged, decision, report: origin + serverApiPath(name) },
    },
  };
}

/** In the official API, only the status `deleted` makes a client drop a server. */
function statusOf({ offered, listing, summary }: RegistryRow, decision: ServerDecision | undefined) {
  if (offered) return { status: listing.status, statusMessage: listing.statusMessage };
  if (decision?.verdict === 'denied')
    return {
      status: 'deleted' as const,
      statusMessage: `This registry's operator denies it: ${decision.reason}`,
    };
  const why = summary.delistedAt
    ? 'Its source no longer lists it.'
    : "It does not meet this registry's filter.";
  return { status: 'deleted' as const, statusMessage: why };
}

/** Entries that the listing left out, such as repeats and those past its limit, were not judged and go too. */
function withOnly(passed: readonly EndpointResult[], serverJson: JsonObject): JsonObject {
  const waiting = new Set(passed);
  const kept = (list: 'remotes' | 'packages') => {
    const entries: unknown = serverJson[list];
    const passing = (Array.isArray(entries) ? entries : []).flatMap((entry) => {
      const { remotes, packages } = toListing('', { serverJson: { [list]: [entry] }, state: {} });
      const [listed] = [...remotes.map(listedRemote), ...packages.map(listedPackage)];
      const result = [...waiting].find((one) => isDeepStrictEqual(one.listed, listed));
      if (!result) return [];
      waiting.delete(result);
      return [{ ...entry, ...pinOf(result) }];
    });
    return passing.length > 0 && { [list]: passing };
  };
  const { remotes: _remotes, packages: _packages, ...rest } = serverJson;
  return { ...rest, ...kept('remotes'), ...kept('packages') };
}

/** Without a version, a client would take the newest, which may not be the one that ran. */
function pinOf({ listed, checkedVersion }: EndpointResult) {
  const isLoose =
    listed.kind === 'package' && ['npm', 'pypi'].includes(listed.type) && !pinnedVersion(listed.version);
  return isLoose && checkedVersion ? { version: checkedVersion } : {};
}

/** The inner `_meta` is the publisher's own, and could hold a forged result of ours. */
function withoutOurMeta(serverJson: RegistryRow['serverJson']) {
  if (!isObject(serverJson._meta)) return serverJson;
  const { [ASSAY_META]: _forged, ...meta } = serverJson._meta;
  return { ...serverJson, _meta: meta };
}
