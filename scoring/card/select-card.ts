import { nameOf } from '../../json/values.js';
import type { RecordedProbedEndpoint } from '../observation/observation.js';
import type { ProbeValue } from '../observation/probes.js';
import { type ParsedCard, parseCard } from './parse-card.js';

type Location = ProbeValue<'cards'>[number]['location'];

export interface FoundCard extends ParsedCard {
  readonly url: string;
  readonly location: Location;
  readonly afterFailure?: true;
}

export interface SortedCards {
  /** The cards that describe this server, the most certain first. */
  readonly own: FoundCard[];
  /** The cards that may describe another server on the same origin. */
  readonly setAside: { readonly url: string; readonly reason: string }[];
}

/** The card that describes this server, or `null`. */
export function selectCard(endpoint: RecordedProbedEndpoint): FoundCard | null {
  return sortCards(endpoint).own[0] ?? null;
}

/** Separates this server's cards from other cards on its origin. */
export function sortCards(endpoint: RecordedProbedEndpoint): SortedCards {
  const { cards, handshake } = endpoint.probes;
  if (cards.state !== 'ok' || cards.value.length === 0) return { own: [], setAside: [] };
  const redirectedTo = handshake.state === 'ok' ? handshake.value.redirectedTo : undefined;
  const ownUrls = [endpoint.url, redirectedTo].flatMap((url) => parseUrl(url));
  const certain: FoundCard[] = [];
  const likely: FoundCard[] = [];
  const setAside: SortedCards['setAside'] = [];

  for (const { body, ...place } of cards.value) {
    const { url, location } = place;
    const card = { ...parseCard(body), ...place };
    if (!describesServer(card)) continue;
    const named = card.endpoints.flatMap((text) => parseUrl(text, url));
    if (location === 'endpoint' || named.some((other) => ownUrls.some((own) => isSameEndpoint(other, own)))) {
      certain.push(card);
    } else if (named.some((other) => ownUrls.some((own) => other.host === own.host))) {
      setAside.push({ url, reason: 'it names another endpoint on this origin' });
    } else if (endpoint.sharedOrigin && !sharesToolName(card, endpoint)) {
      setAside.push({
        url,
        reason: 'other listings share this origin, and it names none of the tools served here',
      });
    } else {
      likely.push(card);
    }
  }
  return { own: [...certain, ...likely], setAside };
}

/** Many hosts answer any path with some JSON, such as `{"error": "not found"}`. */
function describesServer({ shape, name, endpoints }: ParsedCard): boolean {
  return shape === 'unknown' ? name !== undefined || endpoints.length > 0 : shape !== 'catalog';
}

function sharesToolName(card: ParsedCard, { probes: { tools } }: RecordedProbedEndpoint): boolean {
  const served = new Set(tools.state === 'ok' ? tools.value.items.map(nameOf) : []);
  return (card.tools ?? []).map(nameOf).some((name) => name !== '' && served.has(name));
}

/** The scheme is ignored, because a server behind a proxy often gives its own URL as `http`. */
function isSameEndpoint(named: URL, own: URL): boolean {
  if (named.host !== own.host || (named.search && own.search && named.search !== own.search)) return false;
  const [namedSteps, ownSteps] = [stepsOf(named), stepsOf(own)];
  const isVariable = (step: string) => step.startsWith('%7B') && step.endsWith('%7D');
  return (
    namedSteps.length === ownSteps.length &&
    namedSteps.every((step, index) => step === ownSteps[index] || isVariable(step))
  );
}

function stepsOf(url: URL): string[] {
  return url.pathname.split('/').filter(Boolean);
}

function parseUrl(text: string | null | undefined, base?: string): URL[] {
  return text && URL.canParse(text, base) ? [new URL(text, base)] : [];
}
