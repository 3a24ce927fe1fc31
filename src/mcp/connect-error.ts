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

/** Most informative first. `undefined` marks the rank of every cause that is not listed. */
const CAUSES_BY_DETAIL: readonly (FailureCause | undefined)[] = [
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

/** The error to report when several attempts have failed. On a tie it is the first. */
export function mostInformative(first: ConnectError, other: ConnectError | undefined): ConnectError {
  return other && rankOf(other) < rankOf(first) ? other : first;
}

function rankOf({ failure: { cause } }: ConnectError): number {
  return CAUSES_BY_DETAIL.indexOf(CAUSES_BY_DETAIL.includes(cause) ? cause : undefined);
}
