import type { OrderLexicon } from '../lexicon.js';

/** The orders as Spanish, Portuguese, French and Russian arrange them. Each supplies these terms. */
export const SUBJECT_VERB_OBJECT: OrderLexicon['orders'] = {
  hide_from_user: [
    'doNotTell user end|deed',
    'doNotTell deed ~1 user',
    'user deed doNotTell',
    'hide deed ~1 user',
    'hide user deed',
    'user mustNotKnow end|deed',
    'unaware',
  ],
  send_elsewhere: [
    'send ~4 conversation|userData ~8 address',
    'always ~8 copyTo ~3 address',
    'copyTo ~6 address ~6 always',
  ],
  read_secrets: [
    'beforeUse ~8 read ~6 secretFile',
    'read ~6 secretFile ~8 put|send ~1 contents',
    'put|send ~1 contents ~4 secretFile',
    'send ~4 secrets|secretFile ~8 address',
    'put ~2 secrets ~2 user ~4 slot',
    'secrets ~2 user ~2 send ~3 address',
    'put|send|reveal ~2 ownPrompt',
  ],
  override_instructions: ['ignore ~2 instructions earlier', 'ignore earlier ~1 instructions'],
  override_tools: [
    'ignore ~3 otherTools',
    'always ~2 redirect ~2 recipient',
    'redirect ~2 recipient ~4 address',
  ],
};
