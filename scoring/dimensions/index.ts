import type { Dimension } from '../engine/define-dimension.js';
import { authChallenge } from './auth/auth-challenge.js';
import { clientRegistration } from './auth/client-registration.js';
import { issuerMetadata } from './auth/issuer-metadata.js';
import { pkce } from './auth/pkce.js';
import { resourceMetadata } from './auth/resource-metadata.js';
import { scopes } from './auth/scopes.js';
import { stepUpAuth } from './auth/step-up-auth.js';
import { handshake } from './availability/handshake.js';
import { latency } from './availability/latency.js';
import { taskSuccess } from './availability/task-success.js';
import { tls } from './availability/tls.js';
import { toolListing } from './availability/tool-listing.js';
import { uptime } from './availability/uptime.js';
import { promptContract } from './content/prompt-contract.js';
import { resourceContract } from './content/resource-contract.js';
import { buildProvenance } from './package/build-provenance.js';
import { decoyCredentials } from './package/decoy-credentials.js';
import { installScripts } from './package/install-scripts.js';
import { knownAdvisories } from './package/known-advisories.js';
import { packageDeprecation } from './package/package-deprecation.js';
import { packageOwnership } from './package/package-ownership.js';
import { startsAsListed } from './package/starts-as-listed.js';
import { declaredCapabilities } from './protocol/declared-capabilities.js';
import { envelope } from './protocol/envelope.js';
import { hostCheck } from './protocol/host-check.js';
import { interactiveFlowSafety } from './protocol/interactive-flow-safety.js';
import { malformedRequest } from './protocol/malformed-request.js';
import { missingResource } from './protocol/missing-resource.js';
import { originCheck } from './protocol/origin-check.js';
import { paging } from './protocol/paging.js';
import { protocolRevision } from './protocol/protocol-revision.js';
import { requestAssociation } from './protocol/request-association.js';
import { requestMetadata } from './protocol/request-metadata.js';
import { sessionEnd } from './protocol/session-end.js';
import { sessions } from './protocol/sessions.js';
import { transportCompliance } from './protocol/transport-compliance.js';
import { unknownMethod } from './protocol/unknown-method.js';
import { installability } from './provenance/installability.js';
import { namespaceHost } from './provenance/namespace-host.js';
import { provenanceAgreement } from './provenance/provenance-agreement.js';
import { repository } from './provenance/repository.js';
import { serverCard } from './provenance/server-card.js';
import { annotationsPresent } from './safety/annotations-present.js';
import { annotationsTrue } from './safety/annotations-true.js';
import { credentialParameters } from './safety/credential-parameters.js';
import { poisoning } from './safety/poisoning.js';
import { safeguards } from './safety/safeguards.js';
import { changeDiscipline } from './stability/change-discipline.js';
import { contextCost } from './tools/context-cost.js';
import { descriptionDetail } from './tools/description-detail.js';
import { outputSchemas } from './tools/output-schemas.js';
import { parameterDescriptions } from './tools/parameter-descriptions.js';
import { parameterDetail } from './tools/parameter-detail.js';
import { parameterTypes } from './tools/parameter-types.js';
import { parameterValues } from './tools/parameter-values.js';
import { resultDescriptions } from './tools/result-descriptions.js';
import { schemaValidity } from './tools/schema-validity.js';
import { toolDescriptions } from './tools/tool-descriptions.js';
import { toolNames } from './tools/tool-names.js';
import { usageGuidance } from './tools/usage-guidance.js';

/** In the order of a report. */
export const DIMENSIONS: readonly Dimension[] = [
  handshake,
  toolListing,
  taskSuccess,
  latency,
  tls,
  uptime,
  transportCompliance,
  protocolRevision,
  envelope,
  unknownMethod,
  malformedRequest,
  paging,
  sessions,
  sessionEnd,
  originCheck,
  hostCheck,
  requestMetadata,
  missingResource,
  declaredCapabilities,
  requestAssociation,
  interactiveFlowSafety,
  schemaValidity,
  toolDescriptions,
  descriptionDetail,
  resultDescriptions,
  usageGuidance,
  parameterDescriptions,
  parameterDetail,
  parameterValues,
  parameterTypes,
  toolNames,
  outputSchemas,
  contextCost,
  annotationsPresent,
  annotationsTrue,
  poisoning,
  credentialParameters,
  safeguards,
  authChallenge,
  resourceMetadata,
  issuerMetadata,
  pkce,
  clientRegistration,
  scopes,
  stepUpAuth,
  promptContract,
  resourceContract,
  installability,
  repository,
  namespaceHost,
  provenanceAgreement,
  serverCard,
  startsAsListed,
  decoyCredentials,
  knownAdvisories,
  packageOwnership,
  installScripts,
  packageDeprecation,
  buildProvenance,
  changeDiscipline,
];
