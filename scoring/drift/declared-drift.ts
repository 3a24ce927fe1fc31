import { declaredCardOf } from '../card/declared-card.js';
import { type Diff, diffTools, worstLevel } from '../diff/index.js';
import { withOverrides } from '../diff/with-overrides.js';
import type { Surface } from '../observation/history.js';
import type { Observation } from '../observation/observation.js';
import type { Report } from '../report.js';
import { worstFirst } from './assess-drift.js';

/** A change in the tools that a server's card lists. */
export interface DeclaredChange extends Diff {
  /** The card's address. */
  readonly url: string;
}

/** What the card declares tonight, if that may be compared with the baseline and replace it. */
export function declaredSurfaceOf(observation: Observation, report: Report): Surface | undefined {
  const card = report.declared && declaredCardOf(observation, report.url);
  if (!card) return undefined;
  const baseline = observation.history?.declared;
  // Another card that stands in for one that could not be fetched is no change of the server's.
  if (card.afterFailure && baseline && baseline.url !== card.url) return undefined;
  return {
    url: card.url,
    observedAt: observation.observedAt,
    serverVersion: null,
    listingVersion: null,
    tools: card.tools,
    prompts: null,
    instructions: null,
  };
}

/** Tonight's change against the last card that listed tools. A first sight of one changes nothing. */
export function declaredChangeOf(observation: Observation, report: Report): DeclaredChange | undefined {
  const before = observation.history?.declared;
  const after = before && declaredSurfaceOf(observation, report);
  if (!before || !after || !report.declared) return undefined;
  // Which remote speaks for the server moves with outages and with our credentials.
  if (areOfDifferentRemotes(observation, before.url, after.url)) return undefined;
  const changes = withOverrides(diffTools(before.tools, after.tools).changes, after.tools, report.overrides);
  if (changes.length === 0) return undefined;
  return { url: report.declared.url, level: worstLevel(changes), changes: worstFirst(changes) };
}

function areOfDifferentRemotes(observation: Observation, one: string | null, other: string | null): boolean {
  const [first, second] = [remotesOfCard(observation, one), remotesOfCard(observation, other)];
  return first.length > 0 && second.length > 0 && !first.some((url) => second.includes(url));
}

/** Judged by its address, as a remote that is down shows no card: the remote that it lies under, or its origin's. */
function remotesOfCard({ endpoints }: Observation, cardUrl: string | null): string[] {
  const card = URL.parse(cardUrl ?? '');
  const ofOrigin = endpoints
    .flatMap(({ kind, url }) => (kind === 'remote' && URL.parse(url ?? '')) || [])
    .filter(({ origin }) => origin === card?.origin);
  const above = ofOrigin.filter(
    ({ pathname }) => `${pathname.replace(/\/+$/, '')}/server-card` === card?.pathname,
  );
  return (above.length > 0 ? above : ofOrigin).map(({ href }) => href);
}
