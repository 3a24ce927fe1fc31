import { MAX_NAME_LENGTH, splitName } from '../../classifier/text/split-name.js';

/** A bare `token` or `key` is left out: most are coins, page cursors and map keys. */
const CREDENTIAL =
  /(?:^| )(?:pass ?(?:word|wd|phrase)|secret|mnemonic|seed phrase|cvv|cvc|card number|api ?key|(?:secret|private|secret access) ?key|(?:access|api|auth|bearer|bot|oauth|refresh) ?token)$/;

/** Whether a name asks for the credential itself: `api_key` does, `api_key_id` does not. */
export function namesCredential(name: string): boolean {
  return CREDENTIAL.test(splitName(name.slice(-MAX_NAME_LENGTH)).join(' '));
}
