import type { ProbeFailure } from '../../scoring/observation/probe-result.js';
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
