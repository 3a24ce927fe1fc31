import type { NotProbedReason } from '../../../scoring/observation/observation.js';
import type { FailureCause } from '../../../scoring/observation/probe-result.js';
import type { Status } from '../../../scoring/report.js';

export interface StatusWording {
  /** A word or two, in lower case, for a table or a badge. */
  readonly label: string;
  /** One sentence. */
  readonly meaning: string;
}

export const STATUS_WORDS: Readonly<Record<Status, StatusWording>> = {
  live: { label: 'live', meaning: 'It completed the MCP handshake.' },
  empty: { label: 'empty', meaning: 'It completed the handshake, but lists no tools, prompts or resources.' },
  auth_required: {
    label: 'sign-in required',
    meaning: 'It asks for credentials or payment, which is not an outage.',
  },
  throttled: { label: 'throttled', meaning: 'It kept asking us to slow down, so we could not look.' },
  not_mcp: { label: 'not MCP', meaning: 'Something answers at this address, but not in MCP.' },
  unreachable: { label: 'unreachable', meaning: 'We could not reach a working server.' },
  not_probed: { label: 'not probed', meaning: 'We did not contact it.' },
};

export const NOT_PROBED_WORDS: Readonly<Record<NotProbedReason, StatusWording>> = {
  package_only: {
    label: 'package only',
    meaning: 'It is listed only as a package, and packages were not asked for.',
  },
  no_endpoint: { label: 'no endpoint', meaning: 'Its listing names no address that a client could use.' },
  templated_url: {
    label: 'templated URL',
    meaning: 'Its address has blanks for each user to fill in, and we guess none.',
  },
  private_address: { label: 'private address', meaning: 'Its address is not on the public internet.' },
  opted_out: { label: 'opted out', meaning: 'Its operator asked not to be probed.' },
  package_not_started: {
    label: 'package not started',
    meaning: 'We did not get its package running, which may not be its fault.',
  },
  skipped: { label: 'skipped', meaning: 'The run read its listing and did not contact it.' },
};

const CAUSE_WORDS: Readonly<Record<FailureCause | 'not_installable', string>> = {
  dns: 'its name did not resolve',
  tls: 'its TLS handshake failed',
  refused: 'it refused the connection',
  reset: 'it dropped the connection',
  timeout: 'it did not answer in time',
  server_error: 'it answered with a server error',
  process_exited: 'its process ended',
  auth_required: 'it asked for credentials',
  payment_required: 'it asked for payment',
  throttled: 'it asked us to slow down',
  not_mcp: 'its answer was not MCP',
  unsupported_version: 'it speaks no revision of MCP that we know',
  http_error: 'it answered with an HTTP error',
  rpc_error: 'it answered with a JSON-RPC error',
  invalid_reply: 'its reply was malformed',
  too_large: 'its reply was over our size limit',
  too_deep: 'its reply was nested past our limit',
  too_many_pages: 'its list ran past our limit on pages',
  too_many_items: 'its list ran past our limit on items',
  too_many_redirects: 'it redirected too many times',
  private_address: 'it led to a private address',
  opted_out: 'its operator asked not to be probed',
  local_network: 'our own network failed',
  not_installable: 'its package could not be installed',
  internal: 'a fault of our own stopped us',
};

/** A status in words. For a server that was not probed, they give the reason. */
export function statusWords(status: Status, reason?: string | null): StatusWording {
  const specific = status === 'not_probed' ? lookUp(NOT_PROBED_WORDS, reason) : undefined;
  return specific ?? STATUS_WORDS[status];
}

/** How a server that is now down was when it last answered. A gated server's score is not one to compare. */
export function lastSeenClause({ status, score }: { status: Status; score: number | null }): string {
  if (status === 'auth_required') return 'it asked for sign-in';
  return `it was ${STATUS_WORDS[status].label}${score === null ? '' : ` and scored ${score}`}`;
}

/** A failure's cause as a clause. Anything else comes back as it is, and may be a stranger's text. */
export function causeWords(cause: string): string {
  return lookUp(CAUSE_WORDS, cause) ?? cause;
}

function lookUp<Value>(words: Readonly<Record<string, Value>>, key?: string | null): Value | undefined {
  return key && Object.hasOwn(words, key) ? words[key] : undefined;
}
