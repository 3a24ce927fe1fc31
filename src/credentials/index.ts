export { credentialsFor, fixedCredentials, scopesFor } from './credentials-for.js';
export { expandVariables } from './expand-variables.js';
export type { CredentialOptions, CredentialSpec, OAuthClient } from './types.js';
