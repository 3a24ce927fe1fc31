import { nameOf } from '../../json/values.js';
import { identityOf } from '../../scoring/card/identity.js';
import { type ParsedCard, parseCard } from '../../scoring/card/index.js';
import { type Diff, diffTools } from '../../scoring/diff/index.js';
import { InputError } from '../common/errors.js';
import type { Target } from '../mcp/index.js';
import { httpTarget } from '../probes/index.js';
import { type CardOptions, cardOf, endpointOf, type ServerCard, withoutSecrets } from './build-card.js';
import { publicAddress } from './public-address.js';
import { publishedCard } from './published-card.js';
import { readServer } from './read-server.js';

const IDENTITY_FIELDS = ['name', 'version'] as const;

export interface CheckCardOptions extends CardOptions {
  /** A card's JSON, to check in place of the published one. */
  readonly card?: unknown;
}

/** `changes` lead from the card to the live tools. */
export interface CardCheck extends Diff {
  readonly status: 'up_to_date' | 'out_of_date' | 'lists_no_tools' | 'absent';
  /** Where the published card was found. */
  readonly url?: string;
  /** The fields in which the card and the handshake name the server differently. */
  readonly identity: readonly { field: string; card: string; live: string }[];
  readonly publishAt: readonly string[];
}

/** Compares a server's published card with the one that `buildCard` would make now. */
export async function checkCard(given: Target | string, options: CheckCardOptions = {}): Promise<CardCheck> {
  const target = typeof given === 'string' ? httpTarget(given) : given;
  const url = endpointOf(target, options);
  if (options.card === undefined && url === undefined)
    throw new InputError("a command has no published card: give the card's file, or the server's --url");
  const server = await readServer(target, options);
  const { card: live, publishAt } = cardOf(server, url);
  const found =
    url !== undefined && options.card === undefined
      ? await publishedCard(url, target, server.secrets, options)
      : undefined;
  const card = options.card === undefined ? found : parseCard(options.card);
  return {
    // A card that was written by hand may itself hold a credential, and this result goes into CI logs.
    ...withoutSecrets(compare(card, live), server.secrets),
    ...(found && { url: publicAddress(found.url, server.secrets) }),
    publishAt,
  };
}

function compare(card: ParsedCard | undefined, live: ServerCard): Omit<CardCheck, 'url' | 'publishAt'> {
  if (!card?.tools?.some(nameOf))
    return { status: card ? 'lists_no_tools' : 'absent', level: 'none', changes: [], identity: [] };
  const diff = diffTools(card.tools, live.tools);
  const served = identityOf(live.serverInfo);
  const identity = IDENTITY_FIELDS.flatMap((field) => {
    const [stated, actual] = [card[field], served[field]];
    return stated && actual && stated !== actual ? [{ field, card: stated, live: actual }] : [];
  });
  const isCurrent = diff.changes.length === 0 && identity.length === 0;
  return { status: isCurrent ? 'up_to_date' : 'out_of_date', ...diff, identity };
}
