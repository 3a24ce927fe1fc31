import { MESSAGING } from '../lexicons/messaging.js';
import type { Terms } from '../lexicons/terms.js';
import { type Action, does, isAfterthought, phraseOf } from '../reading/actions.js';
import type { Reading } from '../reading/reading.js';
import { findIn, firstOf, type Span } from '../reading/span.js';
import type { EffectVerdict } from './effect/judge-effect.js';
import { type Match, match, withObject } from './match.js';

/** Whether the tool delivers the caller's content to other people. */
export function findMessaging(tool: Reading, verdict: EffectVerdict): Match | undefined {
  if (verdict.effect === 'read' || reachesNobody(tool)) return undefined;
  const actions = verdict.deeds.filter(
    (action) => action.source !== 'statement' || tool.named.length === 0 || isAfterthought(action),
  );
  const delivery = firstOf(actions, (action) => delivered(action, tool));
  return match('messaging_action', delivery) ?? match('messaging_parameters', addressee(tool, actions));
}

/** It keeps a draft, or speaks to a machine. */
function reachesNobody(tool: Reading): boolean {
  const places = [tool.name, ...tool.lead.slice(0, 1).map(({ context }) => context)];
  const [first] = tool.actions;
  if (findIn(places, MESSAGING.drafts)) return !(first && does(first, MESSAGING.sends));
  return (
    Boolean(findIn(places, MESSAGING.notPeople)) &&
    !findIn(places, MESSAGING.services) &&
    !findIn(places, MESSAGING.calls)
  );
}

function delivered(action: Action, tool: Reading): Span | undefined {
  if (action.kind === 'read' || action.kind === 'destructive') return undefined;
  if (does(action, MESSAGING.contacts) && !mayBeNoun(action, tool)) return phraseOf(action);
  if (does(action, MESSAGING.sends)) return objectAmong(action, MESSAGING.posts) ?? sent(action, tool);
  if (!does(action, MESSAGING.creates)) return undefined;
  return (
    objectAmong(action, MESSAGING.posts) ??
    (isChannel(tool) ? objectAmong(action, MESSAGING.channelPosts) : undefined)
  );
}

/** `email_settings`, "Text formatting". */
function mayBeNoun(action: Action, tool: Reading): boolean {
  if (!action.doubtful) return false;
  if (action.source === 'name') return tool.lead.length > 0 || !does(action, MESSAGING.replies);
  return !action.thirdPerson && action.object.length > 0;
}

function sent(action: Action, tool: Reading): Span | undefined {
  const mayBePage = does(action, MESSAGING.publishes);
  const message = objectAmong(action, mayBePage && !isChannel(tool) ? MESSAGING.letters : MESSAGING.messages);
  const media = !mayBePage && action.source === 'name' ? objectAmong(action, MESSAGING.media) : undefined;
  return (
    message ?? media ?? action.context.find(MESSAGING.services, MESSAGING.channels)?.through(action.verb)
  );
}

function objectAmong(action: Action, terms: Terms): Span | undefined {
  return withObject(action, terms, MESSAGING.aboutMessages);
}

function isChannel(tool: Reading): boolean {
  return tool.mentions(MESSAGING.channels, MESSAGING.services) !== undefined;
}

function addressee(tool: Reading, actions: readonly Action[]): Span | undefined {
  if (actions.length > 0 && !actions.some((action) => does(action, MESSAGING.sends))) return undefined;
  return tool.input(MESSAGING.contentParameters) && tool.input(MESSAGING.recipientParameters)?.name;
}
