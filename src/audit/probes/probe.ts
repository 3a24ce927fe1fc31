import type { Trial } from '../gather.js';
import type { Reply } from '../read-reply.js';
import type { FailureMode, Sighting } from '../types.js';

export type Verdict = Pick<Sighting, 'status' | 'detail'>;

/** A probe reads trials and no clock or network, so the same replies always give the same verdicts. */
export interface Probe {
  readonly id: string;
  readonly mode: FailureMode;
  readonly checks: string;
  /** It is skipped when there is no trial of these kinds. */
  readonly reads: readonly Trial['kind'][];
  /** `undefined` when the trial has no bearing on it. */
  judge(trial: Trial, all: readonly Trial[]): Verdict | undefined;
}

export const passed = (detail: string): Verdict => ({ status: 'passed', detail });
export const failed = (detail: string): Verdict => ({ status: 'failed', detail });
export const inconclusive = (detail: string): Verdict => ({ status: 'inconclusive', detail });

/** For a request that ought to be refused. Silence is left to the time-out probes, so that it counts once. */
export function judgeRefusal({ kind, detail }: Reply): Verdict {
  switch (kind) {
    case 'refusal':
      return passed(`refused: ${detail}`);
    case 'ignored':
      return passed(detail);
    case 'success':
      return failed('accepted as a success');
    case 'crash':
    case 'server_error':
      return failed(`it broke instead of refusing: ${detail}`);
    case 'timeout':
    case 'unseen':
      return inconclusive(detail);
  }
}
