import type { ProbeId, ProbeValue } from '../../scoring/observation/probes.js';
import { challenge } from './client/challenge.js';
import { handshake } from './client/handshake.js';
import { list } from './client/lists.js';
import { timing } from './client/timing.js';
import { tls } from './client/tls.js';
import { traffic } from './client/traffic.js';
import type { Probe } from './define-probe.js';
import { cards } from './documents/cards.js';
import { issuerMetadata } from './documents/issuer-metadata.js';
import { resourceMetadata } from './documents/resource-metadata.js';
import { endedSession } from './refusals/ended-session.js';
import { foreignHost } from './refusals/foreign-host.js';
import { foreignOrigin } from './refusals/foreign-origin.js';
import { malformedRequest } from './refusals/malformed-request.js';
import { missingResource } from './refusals/missing-resource.js';
import { headerMismatch, missingMeta, unsupportedVersion } from './refusals/request-metadata.js';
import { unknownMethod } from './refusals/unknown-method.js';
import { unknownSession } from './refusals/unknown-session.js';
import { unknownTool } from './refusals/unknown-tool.js';

/** The probes in the order in which they run. One that an observation has and this lacks does not compile. */
export const PROBE_TABLE: { readonly [Id in ProbeId]: Probe<ProbeValue<Id>> } = {
  handshake,
  tools: list('tools'),
  prompts: list('prompts'),
  resources: list('resources'),
  resourceTemplates: list('resourceTemplates'),
  unknownTool,
  timing,
  traffic,
  challenge,
  tls,
  resourceMetadata,
  issuerMetadata,
  cards,
  // These come last, because a firewall may see them as an attack and refuse whatever follows.
  unknownSession,
  unknownMethod,
  missingResource,
  missingMeta,
  unsupportedVersion,
  headerMismatch,
  foreignOrigin,
  foreignHost,
  malformedRequest,
  endedSession,
};
