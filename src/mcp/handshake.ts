import { isObject, type JsonObject } from '../../json/values.js';
import type { ProbeFailure } from '../../scoring/observation/probe-result.js';
import { failed } from '../net/index.js';
import { errorTextOf } from './challenge.js';
import { ConnectError } from './connect-error.js';
import type { Conversation, SentRequest } from './conversation.js';
import { asFailure, resultOf } from './outcome.js';
import {
  CLIENT_INFO,
  isVersionToken,
  LEGACY_VERSIONS,
  MODERN_VERSION,
  RPC_CODES,
  SERVER_INFO_KEY,
  withModernMeta,
} from './protocol.js';
import { isSuccess } from './transports/read-body.js';
import type { Handshake, RequestOutcome } from './types.js';

/** A handshake that succeeded. */
export interface CompletedHandshake {
  readonly conversation: Conversation;
  readonly handshake: Handshake;
  readonly request: SentRequest;
}

const REFUSES_VERSION = /protocol[ _-]?version|(?:unsupported|incompatible) (?:mcp )?(?:protocol|version)/i;

/** Asks a second time if the server refuses the revision and yet names it, as one does during an upgrade. */
export async function askDiscover(conversation: Conversation, timeoutMs?: number): Promise<SentRequest> {
  const params = withModernMeta({}, conversation.capabilities);
  const ask = () => conversation.send(conversation.envelope('server/discover', params), { timeoutMs });
  const first = await ask();
  const { outcome } = first;
  const isRefused = outcome.kind === 'rpc_error' && outcome.error.code === RPC_CODES.unsupportedVersion;
  return isRefused && offeredVersions(outcome).includes(MODERN_VERSION) ? ask() : first;
}

/** Whether an answer to `server/discover` shows a server of the stateless revision. */
export function isModern({ outcome }: SentRequest): boolean {
  const result = resultOf(outcome);
  const offered = offeredVersions(outcome);
  return (
    result !== undefined &&
    (offered.length > 0 ? offered.includes(MODERN_VERSION) : isObject(result.capabilities))
  );
}

export function modernHandshake(
  conversation: Conversation,
  request: SentRequest,
): CompletedHandshake | undefined {
  const result = resultOf(request.outcome);
  if (!result || !isModern(request)) return undefined;
  const offered = offeredVersions(request.outcome);
  conversation.note(request);
  const serverInfo =
    (isObject(result._meta) ? result._meta[SERVER_INFO_KEY] : undefined) ?? result.serverInfo;
  const handshake = describe(
    conversation,
    request,
    { ...result, serverInfo },
    { era: 'modern', protocolVersion: MODERN_VERSION },
  );
  noteGaps(conversation, request, {
    supportedVersions: Array.isArray(result.supportedVersions),
    capabilities: isObject(result.capabilities),
  });
  if (handshake.sessionIssued)
    conversation.onDeviation('session_in_stateless_revision', 'server/discover', 'Mcp-Session-Id is set');
  return {
    conversation,
    request,
    handshake: { ...handshake, ...(offered.length > 0 && { supportedVersions: offered }) },
  };
}

/** Runs the handshake of the `initialize` era. `discovery` may have named the revisions to choose from. */
export async function initialize(
  conversation: Conversation,
  { discovery, timeoutMs }: { readonly discovery?: SentRequest; readonly timeoutMs?: number } = {},
): Promise<CompletedHandshake | ConnectError> {
  const ask = (protocolVersion: string) => {
    const params = { protocolVersion, capabilities: conversation.capabilities, clientInfo: CLIENT_INFO };
    return conversation.send(conversation.envelope('initialize', params), { timeoutMs });
  };
  const asked = sharedLegacyVersion(discovery) ?? LEGACY_VERSIONS[0];
  let request = await ask(asked);
  const counteroffer = request.outcome.kind === 'rpc_error' ? sharedLegacyVersion(request) : undefined;
  if (counteroffer && counteroffer !== asked) request = await ask(counteroffer);
  else if (refusesVersion(request)) {
    for (const older of LEGACY_VERSIONS.filter((version) => version < asked)) {
      request = await ask(older);
      if (!refusesVersion(request)) break;
    }
    if (resultOf(request.outcome))
      conversation.onDeviation('version_not_negotiated', 'initialize', `${asked} was refused`);
  }

  const result = resultOf(request.outcome);
  if (
    !result ||
    !(isVersionToken(result.protocolVersion) || isObject(result.capabilities) || isObject(result.serverInfo))
  ) {
    return connectErrorOf(request);
  }
  conversation.note(request);
  const { protocolVersion, capabilities, serverInfo } = result;
  noteGaps(conversation, request, {
    protocolVersion: isVersionToken(protocolVersion),
    capabilities: isObject(capabilities),
    serverInfo: isObject(serverInfo),
  });
  const version = isVersionToken(protocolVersion) ? protocolVersion : 'unknown';
  const handshake = describe(conversation, request, result, { era: 'legacy', protocolVersion: version });
  return (await confirm(conversation)) ?? { conversation, request, handshake };
}

/** Why a step of a handshake failed. An answer that is not the protocol's means that there is no MCP here. */
export function connectErrorOf({ outcome, exchange }: SentRequest): ConnectError {
  const head = exchange?.head;
  const answer = head && { url: head.url, tlsProtocol: head.tlsProtocol };
  return new ConnectError(handshakeFailure(outcome), { challenge: outcome.challenge, answer });
}

function handshakeFailure(outcome: RequestOutcome): ProbeFailure {
  const failure = asFailure(outcome);
  if (outcome.kind === 'failed') return failure;
  if (failure.cause === 'unsupported_version') {
    const offered = offeredVersions(outcome).join(', ') || 'none named';
    return {
      ...failure,
      detail: failed(failure.cause, `no revision in common; the server's: ${offered}`).detail,
    };
  }
  // A firewall's 403 hides whatever is behind it.
  const isAbsent =
    failure.cause === 'invalid_reply' ||
    (failure.cause === 'http_error' && failure.httpStatus !== 403) ||
    (failure.cause === 'rpc_error' && failure.rpcCode === RPC_CODES.methodNotFound);
  return isAbsent ? { ...failure, cause: 'not_mcp' } : failure;
}

/** Sends `notifications/initialized`. Only throttling or a fault of ours ends the handshake here. */
async function confirm(conversation: Conversation): Promise<ConnectError | undefined> {
  const method = 'notifications/initialized';
  const request = await conversation.send({ jsonrpc: '2.0', method });
  const { outcome, exchange } = request;
  const head = exchange?.head;
  if (
    outcome.kind === 'failed' &&
    (outcome.failure.cause === 'throttled' || outcome.failure.fault === 'ours')
  ) {
    return connectErrorOf(request);
  }
  if (outcome.kind === 'failed' || (head && !isSuccess(head))) {
    if (!outcome.challenge)
      conversation.onDeviation('notification_not_accepted', method, asFailure(outcome).detail);
  } else if (head && conversation.transport.kind === 'streamable-http') {
    const hasBody = Number(head.headers['content-length']) > 0;
    if (head.status !== 202 || hasBody) {
      conversation.onDeviation(
        'notification_not_202',
        method,
        `HTTP ${head.status}${hasBody ? ' with a body' : ''}`,
      );
    }
  }
  return undefined;
}

function describe(
  conversation: Conversation,
  { outcome, exchange }: SentRequest,
  { serverInfo, capabilities, instructions }: JsonObject,
  revision: Pick<Handshake, 'era' | 'protocolVersion'>,
): Handshake {
  const transport = conversation.transport.kind;
  const sessionId = transport === 'streamable-http' ? exchange?.head?.headers['mcp-session-id'] : undefined;
  if (sessionId !== undefined && !/^[\x21-\x7e]+$/.test(sessionId)) {
    conversation.onDeviation(
      'invalid_session_id',
      outcome.method,
      'it is empty, or holds spaces or non-ASCII',
    );
  }
  return {
    ...revision,
    transport,
    serverInfo: isObject(serverInfo) ? serverInfo : null,
    capabilities: isObject(capabilities) ? capabilities : {},
    ...(typeof instructions === 'string' && { instructions }),
    sessionIssued: Boolean(sessionId),
    clientCapabilities: Object.keys(conversation.capabilities),
  };
}

function noteGaps(
  conversation: Conversation,
  { outcome }: SentRequest,
  fields: Record<string, boolean>,
): void {
  const missing = Object.keys(fields).filter((name) => !fields[name]);
  if (missing.length > 0)
    conversation.onDeviation('incomplete_handshake', outcome.method, `no ${missing.join(', ')}`);
}

/** Whether the server refused the revision without a list of those that it supports. */
function refusesVersion({ outcome }: SentRequest): boolean {
  if (outcome.challenge || offeredVersions(outcome).length > 0) return false;
  const hasCode = outcome.kind === 'rpc_error' && outcome.error.code === RPC_CODES.unsupportedVersion;
  return hasCode || REFUSES_VERSION.test(errorTextOf(outcome));
}

function sharedLegacyVersion(request: SentRequest | undefined): string | undefined {
  const offered = request ? offeredVersions(request.outcome) : [];
  return LEGACY_VERSIONS.find((version) => offered.includes(version));
}

function offeredVersions(outcome: RequestOutcome): string[] {
  const result = resultOf(outcome);
  const data = outcome.kind === 'rpc_error' && isObject(outcome.error.data) ? outcome.error.data : undefined;
  const offered = result ? (result.supportedVersions ?? [result.protocolVersion]) : data?.supported;
  return Array.isArray(offered) ? offered.filter(isVersionToken).slice(0, 32) : [];
}

/** What a failed `server/discover` shows that a failed `initialize` may not: a demand for credentials, or a modern server. */
export function evidenceOf(discovery: SentRequest | undefined): ConnectError | undefined {
  if (!discovery) return undefined;
  const error = connectErrorOf(discovery);
  const offered = offeredVersions(discovery.outcome);
  if (discovery.outcome.kind === 'result' && offered.length > 0) {
    return new ConnectError(
      failed('unsupported_version', `no revision in common; the server's: ${offered.join(', ')}`),
      error,
    );
  }
  const modernCodes: unknown[] = [
    RPC_CODES.headerMismatch,
    RPC_CODES.missingClientCapability,
    RPC_CODES.unsupportedVersion,
  ];
  return error.challenge || modernCodes.includes(error.failure.rpcCode) ? error : undefined;
}
