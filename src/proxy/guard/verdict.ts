import type { AgentResponse } from '../messages/answer.js';

export const DECISIONS = ['allow', 'block', 'retry', 'rewrite'] as const;
export type Decision = (typeof DECISIONS)[number];

/** A decision as the log holds it. No field quotes an argument, a credential or the server. */
export interface LoggedDecision {
  readonly decision: Decision;
  /** A snake_case code. */
  readonly reason: string;
  readonly detail?: string;
  /** Codes for problems that did not block the message. */
  readonly warnings?: readonly string[];
}

/** A decision, and what the agent gets for it. */
export interface Ruling extends LoggedDecision {
  readonly answer: AgentResponse;
}
