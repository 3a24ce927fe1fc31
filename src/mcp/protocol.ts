import { isObject, type JsonObject } from '../../json/values.js';
import { VERSION } from '../common/process/version.js';

export const MODERN_VERSION = '2026-07-28';
/** The revisions that begin with `initialize`, newest first. */
export const LEGACY_VERSIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'] as const;

export const RPC_CODES = {
  userRejected: -1,
  parseError: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internalError: -32603,
  headerMismatch: -32020,
  missingClientCapability: -32021,
  unsupportedVersion: -32022,
  urlElicitationRequired: -32042,
} as const;

export const CLIENT_INFO = { name: 'mcp-assay', version: VERSION } as const;
export const SERVER_INFO_KEY = 'io.modelcontextprotocol/serverInfo';
const CAPABILITIES_KEY = 'io.modelcontextprotocol/clientCapabilities';
export const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';

/** Some servers list a tool only to a client that has these. We declare them, and refuse every use of them. */
export const CLIENT_CAPABILITIES = { sampling: {}, elicitation: {}, roots: {} } as const;

const MODERN_META = {
  [VERSION_KEY]: MODERN_VERSION,
  'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
};

/** Adds what every request of the stateless revision must say of its client. */
export function withModernMeta(params: JsonObject = {}, capabilities: JsonObject = {}): JsonObject {
  const given = isObject(params._meta) ? params._meta : {};
  return { ...params, _meta: { ...MODERN_META, [CAPABILITIES_KEY]: capabilities, ...given } };
}

/** The revision that a stateless message names; `undefined` for a message of the `initialize` era. */
export function modernVersionOf({ params }: JsonObject): string | undefined {
  const version = isObject(params) && isObject(params._meta) ? params._meta[VERSION_KEY] : undefined;
  return typeof version === 'string' ? version : undefined;
}

/** Whether a server's `protocolVersion` can go back to it in a header. */
export function isVersionToken(value: unknown): value is string {
  return typeof value === 'string' && /^[\x21-\x7e]{1,64}$/.test(value);
}
