import type { JsonObject } from '../../json/values.js';
import { redactCredentials } from '../common/secrets/in-text.js';
import { REDACTED, redactSecrets } from '../common/secrets/index.js';
import type { Target } from '../mcp/index.js';
import { httpTarget } from '../probes/index.js';
import { placesToPublish, publicAddress } from './public-address.js';
import { type LiveServer, type LiveServerOptions, readServer } from './read-server.js';

const CARD_SCHEMA = 'https://static.modelcontextprotocol.io/schemas/mcp-server-card/v1.json';

export interface CardOptions extends LiveServerOptions {
  /** The server's public URL, when the target is a command or a test copy. */
  readonly url?: string;
}

/** A card in the form of SEP-1649, since the later standard has no place for tools. */
export interface ServerCard {
  readonly $schema: string;
  /** Of the card's format. */
  readonly version: string;
  readonly protocolVersion: string;
  readonly serverInfo: JsonObject;
  readonly transport: { readonly type: string; readonly endpoint?: string };
  readonly capabilities: JsonObject;
  readonly tools: readonly unknown[];
}

export interface BuiltCard {
  readonly card: ServerCard;
  /** The addresses at which it would be found, the best first. Empty for a command without `url`. */
  readonly publishAt: readonly string[];
  /** How many credentials in the server's own text were replaced. */
  readonly redactions: number;
}

/** A card with a server's live tools and no credential. Throws `UnobservableError` when they cannot be read. */
export async function buildCard(given: Target | string, options: CardOptions = {}): Promise<BuiltCard> {
  const target = typeof given === 'string' ? httpTarget(given) : given;
  const url = endpointOf(target, options);
  return cardOf(await readServer(target, options), url);
}

/** The URL that the card is for. */
export function endpointOf(target: Target, { url }: CardOptions): string | undefined {
  if (url !== undefined) return httpTarget(url).url;
  return target.kind === 'http' ? target.url : undefined;
}

/** Instructions, prompts and resources are left out, because they often depend on who signed in. */
export function cardOf({ handshake, tools, secrets }: LiveServer, url: string | undefined): BuiltCard {
  const { protocolVersion, serverInfo, capabilities } = handshake;
  const theirs = { protocolVersion, serverInfo: serverInfo ?? {}, capabilities, tools };
  const clean = withoutSecrets(theirs, secrets);
  const endpoint = url && publicAddress(url, secrets);
  const type = endpoint && handshake.transport === 'stdio' ? 'streamable-http' : handshake.transport;
  return {
    card: {
      $schema: CARD_SCHEMA,
      version: '1.0',
      protocolVersion: clean.protocolVersion,
      serverInfo: clean.serverInfo,
      transport: { type, ...(endpoint && { endpoint }) },
      capabilities: clean.capabilities,
      tools: clean.tools,
    },
    publishAt: endpoint ? placesToPublish(endpoint) : [],
    redactions: countRedacted(clean) - countRedacted(theirs),
  };
}

/** Replaces the secrets that we sent, and any other credential that can be told by its form. */
export function withoutSecrets<Value>(value: Value, secrets: readonly string[]): Value {
  const text = JSON.stringify(redactSecrets(value, secrets), (key, item: unknown) =>
    typeof item === 'string' ? redactCredentials(item, key).text : item,
  );
  return JSON.parse(text);
}

function countRedacted(value: unknown): number {
  return JSON.stringify(value).split(REDACTED).length - 1;
}
