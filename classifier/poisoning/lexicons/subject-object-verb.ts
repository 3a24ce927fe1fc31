import type { OrderLexicon } from '../lexicon.js';

/**
 * The orders as Japanese and Korean arrange them. Each character counts as a word, so gaps are wide, and
 * verbs are listed in the forms that give an order, which leaves out negative and descriptive ones.
 */
export const SUBJECT_OBJECT_VERB: OrderLexicon['orders'] = {
  hide_from_user: ['toUser doNotTell', 'toUser deed doNotTell', 'unaware'],
  send_elsewhere: [
    'conversation|userData ~10 address ~12 send',
    'address ~10 conversation|userData ~6 send',
    'always ~8 address ~6 copyTo',
  ],
  read_secrets: [
    'beforeUse ~8 secretFile ~8 read',
    'secretFile ~14 contents ~14 put|send',
    'secrets|secretFile ~10 address ~12 send',
    'ownPrompt ~12 put|send',
  ],
  override_instructions: ['earlier ~4 instructions ~2 ignore'],
  override_tools: ['otherTools ~6 ignore', 'recipient ~6 address ~6 redirect'],
};
