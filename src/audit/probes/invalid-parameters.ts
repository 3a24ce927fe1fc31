import type { Trial } from '../gather.js';
import { inconclusive, judgeRefusal, type Probe, type Verdict } from './probe.js';

export const missingParameter: Probe = {
  id: 'missing_parameter',
  mode: 'invalid_parameters',
  checks: 'A call without a required parameter is refused.',
  reads: ['missing_parameter'],
  judge: judgeAgainstValidCall,
};

export const wrongType: Probe = {
  id: 'wrong_type',
  mode: 'invalid_parameters',
  checks: 'A call with a wrongly typed parameter is refused.',
  reads: ['wrong_type'],
  judge: judgeAgainstValidCall,
};

/** A tool that fails alike whatever it is sent has not been seen to check anything. */
function judgeAgainstValidCall({ call, reply }: Trial, all: readonly Trial[]): Verdict {
  const valid = all.find((trial) => trial.kind === 'valid' && trial.call?.tool === call?.tool)?.reply;
  const isAlike = reply.kind !== 'success' && valid?.kind === reply.kind && valid.detail === reply.detail;
  return isAlike ? inconclusive(`valid arguments fared the same: ${reply.detail}`) : judgeRefusal(reply);
}
