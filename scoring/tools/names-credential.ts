import { splitName } from '../../classifier/text/split-name.js';

/** A bare `token` or `key` is left out: most are coins, page cursors and map keys. */
const CREDENTIAL =
  /(?:^| )(?:pass ?(?:word|wd|phrase)|secret|mnemonic|seed phrase|cvv|cvc|card number|api ?key|(?:secret|private|secret access) ?key|(?:access|api|auth|bearer|bot|oauth|refresh) ?token)$/;
/** Cheap enough to run on every parameter, so that few names need splitting. */
const MAY_BE_CREDENTIAL = /pass|secret|mnemonic|phrase|cv[vc]|card|key|token/i;

/** Whether a name asks for the credential itself: `api_key` does, `api_key_id` does not. */
export function namesCredential(name: string): boolean {
  return MAY_BE_CREDENTIAL.test(name) && CREDENTIAL.test(splitName(name).join(' ').toLowerCase());
}
