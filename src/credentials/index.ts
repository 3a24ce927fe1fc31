export { credentialsFor, fixedCredentials, scopesFor, withLaterLogin } from './credentials-for.js';
export { expandVariables } from './expand-variables.js';
export { headerProblem } from './header-rules.js';
export type { CredentialOptions, CredentialSpec, OAuthClient, UrlCredential } from './types.js';
