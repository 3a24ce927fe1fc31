export { credentialsFor, fixedCredentials, scopesFor, withLaterLogin } from './credentials-for.js';
export { expandVariables } from './expand-variables.js';
export type { CredentialOptions, CredentialSpec, OAuthClient } from './types.js';
