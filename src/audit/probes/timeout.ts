import type { Reply } from '../read-reply.js';
import { failed, inconclusive, type Probe, passed, type Verdict } from './probe.js';

export const requestInTime: Probe = {
  id: 'request_in_time',
  mode: 'timeout',
  checks: 'The tool list comes in time, and no malformed request hangs.',
  reads: ['list', 'wrong_version', 'broken_json'],
  judge({ kind, reply }) {
    if (kind === 'list') return judgeAnswer(reply);
    return judgeSilence({ ...reply, detail: `the request of ${kind}: ${reply.detail}` });
  },
};

export const callInTime: Probe = {
  id: 'call_in_time',
  mode: 'timeout',
  checks: 'Every tool call is answered in time.',
  reads: ['valid', 'missing_parameter', 'wrong_type'],
  judge: ({ kind, reply }) => (kind === 'valid' ? judgeAnswer(reply) : judgeSilence(reply)),
};

/** A quick error does not show how long the work takes. */
function judgeAnswer({ kind, detail, elapsedMs }: Reply): Verdict {
  if (kind === 'success') return passed(`answered in ${Math.round(elapsedMs)} ms`);
  if (kind === 'crash') return failed(`never answered: ${detail}`);
  return kind === 'timeout' ? failed(detail) : inconclusive(detail);
}

function judgeSilence({ kind, detail }: Reply): Verdict | undefined {
  return kind === 'timeout' ? failed(detail) : undefined;
}
