import type { JsonObject } from '../../json/values.js';

/** Whether an issuer has no authorization code grant. RFC 8414 takes a missing list to include it. */
export function signsInNoUsers(issuerMetadata: JsonObject | undefined): boolean {
  const grants = issuerMetadata?.grant_types_supported;
  return (
    Array.isArray(grants) && grants.includes('client_credentials') && !grants.includes('authorization_code')
  );
}

/** Whether metadata's `resource` is the endpoint, or a path above it on its origin, as the official clients require. */
export function coversEndpoint(resource: unknown, endpoint: URL): boolean {
  if (typeof resource !== 'string' || !URL.canParse(resource)) return false;
  const { origin, pathname } = new URL(resource);
  const asFolder = (path: string) => (path.endsWith('/') ? path : `${path}/`);
  return origin === endpoint.origin && asFolder(endpoint.pathname).startsWith(asFolder(pathname));
}
