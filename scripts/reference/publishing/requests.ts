import type { ProbeId } from '../../../scoring/observation/probes.js';
import { MAX_CATALOG_CARDS, WELL_KNOWN_PATHS } from '../../../src/probes/documents/cards.js';
import { PROBE_TABLE } from '../../../src/probes/probe-table.js';
import { FOREIGN_HOST } from '../../../src/probes/refusals/foreign-host.js';
import { FOREIGN_ORIGIN } from '../../../src/probes/refusals/foreign-origin.js';
import { NO_SUCH_RESOURCE } from '../../../src/probes/refusals/missing-resource.js';
import { NO_SUCH_VERSION } from '../../../src/probes/refusals/request-metadata.js';
import { NO_SUCH_METHOD } from '../../../src/probes/refusals/unknown-method.js';
import { NO_SUCH_TOOL } from '../../../src/probes/refusals/unknown-tool.js';
import { page, table } from '../markdown.js';

const CARD_PATHS = ['<url>/server-card', ...WELL_KNOWN_PATHS].map((path) => `\`${path}\``).join(', ');
const STATELESS = 'The server speaks 2026-07-28 over HTTP.';

/** `null` for a probe that sends nothing. */
const REQUESTS: Readonly<Record<ProbeId, readonly [request: string, when: string] | null>> = {
  handshake: ['`server/discover`. If that fails, `initialize`, and then the HTTP+SSE stream.', 'Always.'],
  tools: ['`tools/list`, to the last page.', 'Even if no tools are declared, since clients would find them.'],
  prompts: ['`prompts/list`, to the last page.', 'Prompts are declared.'],
  resources: ['`resources/list`, to the last page.', 'Resources are declared.'],
  resourceTemplates: ['`resources/templates/list`, to the last page.', 'Resources are declared.'],
  unknownTool: [
    `\`tools/call\` of \`${NO_SUCH_TOOL}\`, with a number added if a listed tool has a like name.`,
    'The whole tool list was read.',
  ],
  timing: null,
  traffic: null,
  challenge: null,
  tls: null,
  resourceMetadata: [
    "GET the challenge's `resource_metadata`, then `/.well-known/oauth-protected-resource` with and without the server's path.",
    'Over HTTP, until one is found.',
  ],
  issuerMetadata: [
    "GET the first issuer's RFC 8414 document, then its two OpenID locations. The server's origin stands in for a missing issuer.",
    'There was a challenge or resource metadata.',
  ],
  cards: [`GET ${CARD_PATHS}, and up to ${MAX_CATALOG_CARDS} cards from a catalog.`, 'Over HTTP.'],
  unknownSession: ['`ping` with a session id that was never issued.', 'The server issues session ids.'],
  unknownMethod: [`\`${NO_SUCH_METHOD}\`.`, 'Always.'],
  missingResource: [`\`resources/read\` of \`${NO_SUCH_RESOURCE}\`.`, 'Resources are declared.'],
  missingMeta: ['`server/discover` without `_meta`.', STATELESS],
  unsupportedVersion: [`\`server/discover\` with the version \`${NO_SUCH_VERSION}\`.`, STATELESS],
  headerMismatch: ['`server/discover` with another method in `Mcp-Method`.', STATELESS],
  foreignOrigin: [`\`ping\` or \`server/discover\` with \`Origin: ${FOREIGN_ORIGIN}\`.`, 'Over HTTP.'],
  foreignHost: [
    `The same with \`${FOREIGN_HOST}\` as \`Host\` and \`Origin\`.`,
    'Over plain HTTP to this machine, without credentials.',
  ],
  malformedRequest: ['Valid JSON with `"jsonrpc": "0.0"` and a string for `params`.', 'Always.'],
  endedSession: ['DELETE of our session, then `ping` in it.', 'The server issues session ids.'],
};

const IN_ORDER = Object.keys(PROBE_TABLE) as ProbeId[];
const silent = IN_ORDER.filter((id) => !REQUESTS[id]).map((id) => `\`${id}\``);

export const REQUESTS_PAGE = page(
  'The requests of each probe',
  'A full visit sends these requests in this order. A server whose tools need sign-in gets none of those from `unknownSession` on. Where `ping` needs sign-in or is not served, `tools/list` takes its place.',
  table(
    ['Probe', 'Request', 'When it is sent'],
    IN_ORDER.flatMap((id) => (REQUESTS[id] ? [[`\`${id}\``, ...REQUESTS[id]]] : [])),
  ),
  `The other probes (${silent.join(', ')}) send nothing. They record what happened during the handshake, the lists and the tool call.`,
);
