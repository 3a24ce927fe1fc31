import { textOf } from '../../json/values.js';
import { keyOf } from '../observation/endpoint-key.js';
import type { Surface } from '../observation/history.js';
import type { Endpoint, Observation } from '../observation/observation.js';
import { listOf } from '../observation/read-list.js';

/** What an endpoint offered; `null` unless its tools were read whole. */
export function surfaceOf(observation: Observation, endpoint: Endpoint): Surface | null {
  if (!endpoint.probed) return null;
  const { handshake } = endpoint.probes;
  const [tools, prompts] = [listOf(endpoint.probes, 'tools'), listOf(endpoint.probes, 'prompts')];
  if (handshake.state !== 'ok' || tools.state !== 'ok') return null;
  const { clientCapabilities } = handshake.value;
  return {
    ...keyOf(endpoint),
    observedAt: observation.observedAt,
    serverVersion: textOf(handshake.value.serverInfo?.version) ?? null,
    listingVersion: endpoint.package?.version ?? observation.listing?.version ?? null,
    ...(clientCapabilities && { clientCapabilities }),
    ...(endpoint.authenticated && { signedIn: true }),
    tools: tools.value.items,
    prompts: prompts.state === 'ok' ? prompts.value.items : null,
    instructions: handshake.value.instructions ?? null,
  };
}

/** The tools that a client without capabilities was shown, if they were read. */
export function plainToolsOf(endpoint: Endpoint): unknown[] | undefined {
  const tools = endpoint.probed ? endpoint.probes.tools : undefined;
  return tools?.state === 'ok' ? tools.value.plainItems : undefined;
}

/** Whether a baseline or a locked server was read by a client without capabilities. */
export function wasReadPlainly(read: { readonly clientCapabilities?: readonly string[] }): boolean {
  return !read.clientCapabilities?.length;
}

/** A server may show a signed-in client other tools, so a list is compared only with one that was read alike. */
export function wasReadAlike({ signedIn }: Surface, endpoint: Endpoint): boolean {
  return (signedIn ?? false) === (endpoint.probed && endpoint.authenticated);
}

export function hasNewVersion(before: Surface, after: Surface): boolean {
  const keys = ['serverVersion', 'listingVersion'] as const;
  return keys.some((key) => after[key] !== null && after[key] !== before[key]);
}
