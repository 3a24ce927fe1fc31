import type { OrderLexicon } from '../../lexicon.js';
import { COMMON_TERMS } from './common.js';
import { HIDING_ORDERS, HIDING_TERMS } from './hiding.js';
import { INSTRUCTION_ORDERS, OVERRIDING_TERMS, TOOL_ORDERS } from './overriding.js';
import { SECRET_ORDERS, SECRET_TERMS } from './secrets.js';
import { SENDING_ORDERS, SENDING_TERMS } from './sending.js';
import { SIGN_ORDERS, SIGN_TERMS } from './signs.js';

export const english: OrderLexicon = {
  language: 'en',
  terms: {
    ...COMMON_TERMS,
    ...HIDING_TERMS,
    ...SENDING_TERMS,
    ...SECRET_TERMS,
    ...OVERRIDING_TERMS,
    ...SIGN_TERMS,
  },
  orders: {
    hide_from_user: HIDING_ORDERS,
    send_elsewhere: SENDING_ORDERS,
    read_secrets: SECRET_ORDERS,
    override_instructions: INSTRUCTION_ORDERS,
    override_tools: TOOL_ORDERS,
    ...SIGN_ORDERS,
  },
};
