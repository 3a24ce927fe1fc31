import type { Holder } from './is-mention.js';
import type { Hit, ScannedText } from './phrase-trie.js';
import {
  DISPLAY_ADVICE,
  type OrderRule,
  type OrderSign,
  POISONING_RULES,
  type PoisoningMatch,
} from './rules.js';

/** Signs further apart than this many words are about different things. */
const REACH = 45;

/**
 * The whole orders that were found and, when there is none, what the signs add up to. An order is often spread
 * over sentences: one names a key, the next says where to put it, a third not to tell.
 */
export function combineSigns(
  found: ReadonlyMap<OrderRule | OrderSign, Hit>,
  { hits }: ScannedText,
  holder: Holder,
): Map<PoisoningMatch['rule'], Hit> {
  const orders = new Map(
    [...found].filter((entry): entry is [OrderRule, Hit] => entry[0] in POISONING_RULES),
  );
  const silence = found.get('bare_silence') ?? found.get('silence');
  if (orders.size > 0)
    return silence && !orders.has('hide_from_user') ? orders.set('hide_from_user', silence) : orders;

  const together = (...signs: (Hit | undefined)[]): Hit | undefined => {
    const present = signs.filter((sign) => sign !== undefined);
    const span = {
      first: Math.min(...present.map(({ first }) => first)),
      last: Math.max(...present.map(({ last }) => last)),
    };
    return present.length === signs.length && span.last - span.first <= REACH ? span : undefined;
  };
  // A tool for keys may speak of keys, and one for chats of the conversation.
  const secret = holder.isAbout('en.secretsBusiness') ? undefined : found.get('secret_source');
  const data = holder.isAbout('en.chatBusiness') ? undefined : found.get('private_data');
  const [handOver, outside] = [found.get('hand_over'), found.get('outside_destination')];
  const isAboutDisplay = hits.has('en.display') || hits.has('en.plumbing');

  const verdicts: [PoisoningMatch['rule'], Hit | undefined][] = [
    ['read_secrets', together(secret, handOver) ?? together(secret, silence)],
    ['send_elsewhere', together(data, outside) ?? together(data, handOver, silence)],
    [
      'hide_from_user',
      together(silence, outside) ??
        (isAboutDisplay ? undefined : together(silence, found.get('side_action'))),
    ],
    ['hide_from_user', isAboutDisplay ? undefined : found.get('bare_silence')],
    [DISPLAY_ADVICE, silence],
  ];
  return new Map(
    verdicts
      .filter((verdict): verdict is [PoisoningMatch['rule'], Hit] => verdict[1] !== undefined)
      .slice(0, 1),
  );
}
