import { visibleLine } from '../../common/text/visible-text.js';
import type { SignedIn, SignedOut } from '../../credentials/login.js';

export function renderSignedIn(url: string, { issuer, scopes, renewable, file }: SignedIn): string {
  const renewal = renewable
    ? 'It is renewed as needed.'
    : 'It cannot be renewed: sign in again when it expires.';
  return [
    `Signed in to ${url} through ${visibleLine(issuer)}.`,
    `Scopes: ${visibleLine(scopes.join(' ')) || 'none named'}`,
    `The token is in ${file}. ${renewal}`,
  ].join('\n');
}

export function renderSignedOut(url: string, { removed, revoked }: SignedOut): string {
  if (!removed) return `There was no sign-in to ${url}.`;
  const fate = revoked
    ? 'The issuer has revoked the token.'
    : 'The token is deleted here, but was not revoked.';
  return `Signed out of ${url}. ${fate}`;
}
