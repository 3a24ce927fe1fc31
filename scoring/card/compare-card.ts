import { isObject, type JsonObject, nameOf } from '../../json/values.js';
import { byDigest } from '../diff/changed-groups.js';
import { withProtocolSpelling } from '../digest.js';
import type { RecordedProbedEndpoint } from '../observation/observation.js';
import { clip } from '../quote.js';
import type { CardComparison } from '../report.js';
import { compareTool } from './compare-tool.js';
import { namingConventionOf, respellingsOf } from './naming-convention.js';
import { sortCards } from './select-card.js';

export const MAX_CARD_DIFFERENCES = 200;
const MAX_TOOL_NAME_LENGTH = 200;

type Difference = CardComparison['differences'][number];

/** Compares the tools on a server's card with those that it serves. */
export function compareCard(endpoint: RecordedProbedEndpoint): CardComparison {
  const { cards, tools } = endpoint.probes;
  const { own, setAside } = sortCards(endpoint);
  // A standard card lists no tools, but an earlier one beside it may.
  const card = own.find((candidate) => candidate.tools?.some(nameOf));
  if (card?.tools) {
    if (tools.state !== 'ok') return missing('The live tool list was not read.', card.url);
    return { url: card.url, ...compareLists(byName(card.tools), byName(tools.value.items)) };
  }
  if (own[0]) return missing('The card lists no tools.', own[0].url);
  if (setAside[0]) return missing(`The origin's card was set aside: ${setAside[0].reason}.`);
  if (cards.state === 'ok') return missing('No card was found.');
  return missing(cards.state === 'failed' ? 'The card could not be read.' : 'No card was looked for.');
}

function missing(reason: string, url?: string): CardComparison {
  return { status: 'missing', ...(url && { url }), reason, differences: [] };
}

function compareLists(
  card: ReadonlyMap<string, JsonObject>,
  live: ReadonlyMap<string, JsonObject>,
): CardComparison {
  const notServed = [...card.keys()].filter((name) => !live.has(name)).sort();
  const notInCard = [...live.keys()].filter((name) => !card.has(name)).sort();
  const compared = [...card.keys()].sort().flatMap((tool) => {
    const [inCard, served] = [card.get(tool), live.get(tool)];
    const comparison = inCard && served && compareTool(inCard, served);
    return comparison ? [{ tool, ...comparison }] : [];
  });
  const differences = [
    ...notServed.map((tool): Difference => ({ tool, kind: 'tool_not_served', severity: 'error' })),
    ...compared.flatMap(({ tool, differences }) =>
      differences.map((difference) => ({ tool, ...difference })),
    ),
    ...notInCard.map((tool): Difference => ({ tool, kind: 'tool_not_in_card', severity: 'warning' })),
  ].sort((first, second) => Number(second.severity === 'error') - Number(first.severity === 'error'));
  const namingConvention = namingConventionOf([
    ...respellingsOf(notServed, notInCard),
    ...compared.flatMap(({ respellings }) => respellings),
  ]);
  return {
    status: differences[0]?.severity ?? 'ok',
    compared: compared.length > 0 ? 'schemas' : 'names',
    ...(namingConvention && { namingConvention }),
    differences: differences
      .slice(0, MAX_CARD_DIFFERENCES)
      .map((difference) => ({ ...difference, tool: clip(difference.tool, MAX_TOOL_NAME_LENGTH) })),
  };
}

/** Among tools with one name, the digest decides which is used, so the list's order does not matter. */
function byName(tools: readonly unknown[]): Map<string, JsonObject> {
  const named = tools.filter(nameOf);
  const hasDuplicates = new Set(named.map(nameOf)).size < named.length;
  const ordered = hasDuplicates ? [...byDigest(named).values()] : named;
  return new Map(
    ordered
      .map(withProtocolSpelling)
      .filter(isObject)
      .map((tool) => [nameOf(tool), tool]),
  );
}
