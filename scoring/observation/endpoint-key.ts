import type { Surface } from './history.js';
import type { RecordedEndpoint } from './observation.js';
import type { PackageRecord } from './package.js';

export function packageOf(endpoint: RecordedEndpoint): PackageRecord | undefined {
  return endpoint.probed ? endpoint.package : undefined;
}

/** `npm:@example/diary`: the same for every version, so an image's tag and digest are left out. */
export function packageName({ type, identifier }: Pick<PackageRecord, 'type' | 'identifier'>): string {
  return `${type}:${type === 'oci' ? identifier.replace(/(:[\w.-]+)?(@sha256:\w+)?$/, '') : identifier}`;
}

/** Which endpoint of a server this is, from one night to the next. */
export type EndpointKey = Pick<Surface, 'url' | 'package'>;

export function keyOf(endpoint: RecordedEndpoint): EndpointKey {
  const record = packageOf(endpoint);
  if (!record) return { url: endpoint.url };
  // A listing may offer one package over two transports.
  const transport = endpoint.declaredTransport ?? 'stdio';
  return { url: null, package: packageName(record) + (transport === 'stdio' ? '' : ` (${transport})`) };
}

export function isSameKey(one: EndpointKey, other: EndpointKey): boolean {
  return one.url === other.url && one.package === other.package;
}

/** What a message calls the endpoint. */
export function labelOf(endpoint: RecordedEndpoint): string {
  return keyOf(endpoint).package ?? endpoint.url ?? '';
}
