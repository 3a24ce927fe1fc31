import { isObject, type JsonObject } from '../../../json/values.js';
import { parseCard } from '../../../scoring/card/parse-card.js';
import { ok } from '../../../scoring/observation/probe-result.js';
import type { Probes, ProbeValue } from '../../../scoring/observation/probes.js';
import { type Probe, whenAnswering } from '../define-probe.js';
import { barePath, DocumentSearch } from './document-search.js';
import type { Documents } from './fetch-documents.js';

const CARD_TYPE = 'application/mcp-server-card+json';
const ACCEPT = `${CARD_TYPE}, application/json;q=0.9`;
export const WELL_KNOWN_PATHS = [
  '/.well-known/mcp/server-card.json',
  '/.well-known/mcp.json',
  '/.well-known/ai-catalog.json',
];
/** A platform's catalog lists every tenant. More would spend the request budget on other servers' cards. */
export const MAX_CATALOG_CARDS = 3;

type Card = ProbeValue<'cards'>[number];

export const cards: Probe<Card[]> = {
  run: whenAnswering((endpoint, { documents, cardUrls }) =>
    findCards(endpoint, cardUrls ? onlyAt(cardUrls, documents) : documents),
  ),
};

function onlyAt(urls: readonly string[], { own, shared }: Documents): Documents {
  return {
    own: async (url, accept) => (urls.includes(url) ? own(url, accept) : ok(null)),
    shared: async (url, accept) => (urls.includes(url) ? shared(url, accept) : ok(null)),
  };
}

/** Looks at every place where a card may be. A document's content, not its path, says whether it is one. */
export async function findCards(endpoint: URL, documents: Documents): Promise<Probes['cards']> {
  const search = new DocumentSearch();
  const found: Card[] = [];
  const entries: CatalogEntry[] = [];
  const add = (card: Card) => found.push(search.hasFailed ? { ...card, afterFailure: true } : card);

  const ownUrl = `${endpoint.origin}${barePath(endpoint)}/server-card`;
  const own = await search.look(() => documents.own(ownUrl, ACCEPT));
  if (isCard(own)) add({ url: ownUrl, location: 'endpoint', body: own });

  for (const url of WELL_KNOWN_PATHS.map((path) => `${endpoint.origin}${path}`)) {
    const body = await search.look(() => documents.shared(url, ACCEPT));
    if (Array.isArray(body?.entries)) entries.push(...nearestEntries(body.entries, url, endpoint));
    else if (isCard(body)) add({ url, location: 'well_known', body });
  }

  for (const { url, data } of entries.slice(0, MAX_CATALOG_CARDS)) {
    if (!data && found.some((card) => card.url === url)) continue;
    const body = data ?? (await search.look(() => documents.shared(url, ACCEPT)));
    if (isCard(body)) add({ url, location: 'catalog', body });
  }
  return search.result(found, found.length > 0);
}

interface CatalogEntry {
  readonly url: string;
  /** The card itself, when the catalog holds it inline. */
  readonly data?: JsonObject;
}

/** A catalog's first card entries, with those that point at this endpoint ahead of the rest. */
function nearestEntries(entries: readonly unknown[], catalogUrl: string, endpoint: URL): CatalogEntry[] {
  const base = `${endpoint.origin}${barePath(endpoint)}`;
  const isUnder = (url: string) => `${url}/`.startsWith(`${base}/`);
  const isNear = ({ url, data }: CatalogEntry) =>
    data ? parseCard(data).endpoints.some(isUnder) : isUnder(url);

  const usable = entries.filter(isObject).flatMap(({ type, url, data }): CatalogEntry[] => {
    if (type !== CARD_TYPE) return [];
    if (isObject(data)) return [{ url: catalogUrl, data }];
    return typeof url === 'string' && URL.canParse(url, catalogUrl)
      ? [{ url: new URL(url, catalogUrl).href }]
      : [];
  });
  const near = usable.filter(isNear);
  return (near.length > 0 ? near : usable).slice(0, MAX_CATALOG_CARDS);
}

/** Many servers answer every path with the same JSON, such as a health check or an error. */
function isCard(body: JsonObject | null): body is JsonObject {
  if (body === null) return false;
  const { shape } = parseCard(body);
  return shape === 'standard' || shape === 'earlier';
}
