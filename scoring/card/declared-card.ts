import { nameOf } from '../../json/values.js';
import type { Endpoint, Observation } from '../observation/observation.js';
import { listOf } from '../observation/read-list.js';
import { isGated } from '../status.js';
import { type FoundCard, sortCards } from './select-card.js';

/** As many as are read of a live list. */
export const MAX_DECLARED_TOOLS = 10_000;

/** The server's own card that lists tools. */
export interface DeclaredCard extends FoundCard {
  readonly tools: unknown[];
  /** How many more it lists, past our limit. */
  readonly omitted: number;
}

/** The card that speaks for a remote whose tools were not read. That of the remote at `preferredUrl` comes first. */
export function declaredCardOf(
  { endpoints }: Observation,
  preferredUrl: string | null,
): DeclaredCard | undefined {
  const preferred = endpoints.filter(({ url }) => url === preferredUrl);
  for (const endpoint of new Set([...preferred, ...endpoints])) {
    const card = cardsOfUnread(endpoint).find(({ tools }) => tools?.some(nameOf));
    if (!card?.tools) continue;
    const named = card.tools.filter(nameOf);
    const tools = named.slice(0, MAX_DECLARED_TOOLS);
    return { ...card, tools, omitted: named.length - tools.length };
  }
  return undefined;
}

/** The card of a dead server is not used. */
function cardsOfUnread(endpoint: Endpoint): FoundCard[] {
  if (!endpoint.probed) return [];
  const { handshake } = endpoint.probes;
  const isUnread = handshake.state === 'ok' && listOf(endpoint.probes, 'tools').state !== 'ok';
  return isUnread || isGated(handshake) ? sortCards(endpoint).own : [];
}
