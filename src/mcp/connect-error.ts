import type { FailureCause, ProbeFailure } from '../../scoring/observation/probe-result.js';
import { NetError } from '../net/index.js';
import type { Challenge } from './types.js';

/** A handshake that failed, with what it showed of the server. */
export class ConnectError extends NetError {
  override readonly name: string = 'ConnectError';
  readonly challenge: Challenge | null;
  /** The answer that decided the failure; `null` when none came over HTTP. */
  readonly answer: { readonly url: string; readonly tlsProtocol: string | null } | null;

  constructor(failure: ProbeFailure, seen: Partial<Pick<ConnectError, 'challenge' | 'answer'>> = {}) {
    super(failure);
    this.challenge = seen.challenge ?? null;
    this.answer = seen.answer ?? null;
  }
}

/** From the causes that say most of a server to those that say least. Any other stands at the `undefined`. */
const TELLING_CAUSES: readonly (FailureCause | undefined)[] = [
  'internal',
  'local_network',
  'throttled',
  'payment_required',
  'auth_required',
  'unsupported_version',
  undefined,
  'rpc_error',
  'http_error',
  'not_mcp',
];

/** The error to report when several ways in have failed. Among equals it is the first. */
export function mostTelling(first: ConnectError, other: ConnectError | undefined): ConnectError {
  return other && rankOf(other) < rankOf(first) ? other : first;
}

function rankOf({ failure: { cause } }: ConnectError): number {
  return TELLING_CAUSES.indexOf(TELLING_CAUSES.includes(cause) ? cause : undefined);
}
