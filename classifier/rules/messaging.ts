import { MESSAGING } from '../lexicons/messaging.js';
import { type Action, does } from '../reading/actions.js';
import type { Reading } from '../reading/reading.js';
import { firstOf, type Span } from '../reading/span.js';
import type { EffectVerdict } from './effect.js';
import { type Match, match, withObject } from './match.js';

/** Whether the tool delivers the caller's content to other people. */
export function findMessaging(tool: Reading, verdict: EffectVerdict): Match | undefined {
  if (verdict.effect === 'read' || reachesNobody(tool)) return undefined;
  const actions = verdict.deeds.filter(({ source }) => source !== 'statement' || tool.named.length === 0);
  return (
    match(
      'messaging_action',
      firstOf(actions, (action) => delivers(action, tool)),
    ) ?? match('messaging_parameters', addressedContent(tool, actions))
  );
}

function reachesNobody(tool: Reading): boolean {
  const [first] = [...tool.named, ...tool.lead];
  const places = [tool.name, ...tool.lead.slice(0, 1).map(({ context }) => context)];
  if (places.some((place) => place.has(MESSAGING.drafts))) return !(first && does(first, MESSAGING.sends));
  return (
    places.some((place) => place.has(MESSAGING.notPeople)) &&
    !places.some((place) => place.has(MESSAGING.services))
  );
}

function delivers(action: Action, tool: Reading): Span | undefined {
  if (action.kind === 'read' || action.kind === 'destructive') return undefined;
  const isChannel = () => tool.mentions(MESSAGING.channels) ?? tool.mentions(MESSAGING.services);
  if (does(action, MESSAGING.contacts)) {
    const isNoun =
      action.doubtful &&
      (action.source === 'name'
        ? tool.lead.length > 0 || !does(action, MESSAGING.replies)
        : !action.thirdPerson && action.object.length > 0);
    if (!isNoun) return action.verb;
  }
  const post = withObject(action, MESSAGING.posts, MESSAGING.aboutMessages);
  if (does(action, MESSAGING.sends)) {
    const message = withObject(action, MESSAGING.messages, MESSAGING.aboutMessages) ?? post;
    if (
      message &&
      (!does(action, MESSAGING.publishes) || post || isChannel() || action.object.has(MESSAGING.letters))
    )
      return message;
    if (action.object.has(MESSAGING.media) && action.source === 'name' && !does(action, MESSAGING.publishes))
      return action.verb.through(action.object);
    const channel = action.context.find(MESSAGING.services) ?? action.context.find(MESSAGING.channels);
    return channel?.through(action.verb);
  }
  if (!does(action, MESSAGING.creates)) return undefined;
  return post ?? (isChannel() && withObject(action, MESSAGING.channelPosts, MESSAGING.aboutMessages));
}

function addressedContent(tool: Reading, actions: readonly Action[]): Span | undefined {
  if (actions.length > 0 && !actions.some((action) => does(action, MESSAGING.sends))) return undefined;
  return tool.input(MESSAGING.contentParameters) && tool.input(MESSAGING.recipientParameters)?.name;
}
