import type { Inputs } from '../../engine/inputs.js';

/** For dimensions that read one field of the issuer's metadata. */
export const ISSUER_DOCUMENT = {
  by: "the authorization server's metadata.",
  when: ({ userIssuer }: Pick<Inputs, 'userIssuer'>) => userIssuer.document !== null,
};
