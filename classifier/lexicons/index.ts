import { EFFECT } from './effect.js';
import { EXEC } from './exec.js';
import { FILESYSTEM } from './filesystem.js';
import { FINANCIAL } from './financial.js';
import { GRAMMAR } from './grammar.js';
import { MESSAGING } from './messaging.js';
import { METERED } from './metered.js';
import { NETWORK } from './network.js';
import { SECRETS } from './secrets.js';
import type { Lexicon } from './terms.js';

/** A verb in two lists has the kind of the first. */
export const LEXICONS: readonly Lexicon[] = [
  GRAMMAR,
  EFFECT,
  EXEC,
  FINANCIAL,
  METERED,
  MESSAGING,
  NETWORK,
  FILESYSTEM,
  SECRETS,
];
