import type { AgentHeaders } from '../upstream/upstream.js';

const CREDENTIAL_NAME = /^(?!mcp-|idempotency-).*(?:auth|cookie|key|token|secret)/;

/** Those of the agent's headers that say who it is, as one text to compare. */
export function credentialsIn(headers: AgentHeaders): string {
  const names = Object.keys(headers).filter((name) => CREDENTIAL_NAME.test(name));
  return names
    .sort()
    .map((name) => `${name}: ${headers[name]}`)
    .join('\n');
}
