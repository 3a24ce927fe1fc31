import { isObject, type JsonObject, textOf } from '../../json/values.js';
import { cardTools } from './card-tools.js';
import { firstText, identityOf, type ServerIdentity } from './identity.js';

const CLIENT_FEATURES = ['sampling', 'elicitation', 'roots'] as const;
export type ClientFeature = (typeof CLIENT_FEATURES)[number];

/** `standard`: SEP-2127, which lists no tools. `earlier`: SEP-1649 and its variants. `catalog`: a list of cards. */
export type CardShape = 'standard' | 'earlier' | 'catalog' | 'unknown';

export interface ParsedCard extends ServerIdentity {
  readonly shape: CardShape;
  readonly description?: string;
  /** `null` when the card has no list or calls it dynamic. A bare name becomes `{name}`. */
  readonly tools: unknown[] | null;
  /** The client capabilities that the card says the server needs. */
  readonly clientRequirements: ClientFeature[];
  /** The MCP endpoints that it names, as written; one may be relative to the card's own URL. */
  readonly endpoints: string[];
}

/** Reads a server card by its content, because any format may be served at any path. It never throws. */
export function parseCard(body: unknown): ParsedCard {
  const card = isObject(body) ? body : {};
  const serverInfo = [card.serverInfo, card.server_info, card.server].find(isObject);
  const [outer, inner] = [identityOf(card), identityOf(serverInfo ?? {})];
  const tools = cardTools(card);
  const shape = shapeOf(card, serverInfo !== undefined || tools !== null);
  // A top-level `version` is the card format's when the card has `serverInfo` or has no top-level name.
  const hasOwnVersion = shape === 'standard' || (serverInfo === undefined && outer.name !== undefined);
  return {
    shape,
    name: inner.name ?? outer.name,
    title: inner.title ?? outer.title,
    version: inner.version ?? (hasOwnVersion ? outer.version : undefined),
    homepage: inner.homepage ?? outer.homepage,
    repository: inner.repository ?? outer.repository,
    description: firstText(card.description, serverInfo?.description),
    tools,
    clientRequirements: CLIENT_FEATURES.filter((feature) =>
      [card.requires, card.capabilities].some((holder) => declares(holder, feature)),
    ),
    endpoints: endpointsOf(card),
  };
}

function shapeOf(card: JsonObject, hasEarlierFields: boolean): CardShape {
  if (Array.isArray(card.entries)) return 'catalog';
  if (hasEarlierFields || 'tools' in card) return 'earlier';
  const hasStandardSchema = textOf(card.$schema)?.endsWith('/v1/server-card.schema.json');
  return hasStandardSchema || (textOf(card.name) && Array.isArray(card.remotes)) ? 'standard' : 'unknown';
}

function declares(holder: unknown, feature: ClientFeature): boolean {
  return Array.isArray(holder) ? holder.includes(feature) : isObject(holder) && Boolean(holder[feature]);
}

function endpointsOf(card: JsonObject): string[] {
  const entries = [card.remotes, card.endpoints, card.endpoint, card.transport, card.transports].flat();
  const named = entries.flatMap((entry) =>
    isObject(entry) ? [entry.url, entry.endpoint, entry.mcp, entry.sse] : [entry],
  );
  // A plain `url` is often the home page or the documentation, so it counts only if it looks like an endpoint.
  const isEndpoint = typeof card.transport === 'string' || /\/(?:mcp|sse)\/?$/.test(textOf(card.url) ?? '');
  const candidates = [
    ...named,
    card.serverUrl,
    card.server_url,
    card.mcpUrl,
    isEndpoint ? card.url : undefined,
  ];
  // The same keys also hold the names of transports, such as `stdio`.
  return [
    ...new Set(candidates.flatMap((value) => firstText(value) ?? []).filter((text) => text.includes('/'))),
  ];
}
