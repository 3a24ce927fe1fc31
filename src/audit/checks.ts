import type { ResultFault } from '../mcp/tool-call/index.js';
import type { AuditedBehaviour } from './behaviour.js';
import type { RequestRecord } from './gather.js';
import type { AuditEvidence, FailureMode } from './types.js';

type CheckVerdict = Pick<AuditEvidence, 'status' | 'detail'>;

/** A check reads recorded requests and no clock or network, so the same replies always give the same verdicts. */
export interface AuditCheck {
  readonly id: string;
  readonly mode: FailureMode;
  readonly checks: string;
  /** It is skipped when no request of these kinds was sent. */
  readonly reads: readonly RequestRecord['kind'][];
  /** `undefined` when the request is not relevant to it. */
  judge(record: RequestRecord, all: readonly RequestRecord[]): CheckVerdict | undefined;
}

const passed = (detail: string): CheckVerdict => ({ status: 'passed', detail });
const failed = (detail: string): CheckVerdict => ({ status: 'failed', detail });
const inconclusive = (detail: string): CheckVerdict => ({ status: 'inconclusive', detail });

export const CHECKS: readonly AuditCheck[] = [
  {
    id: 'broken_json',
    mode: 'malformed_request',
    checks: 'A request that is cut short is not accepted.',
    reads: ['broken_json'],
    judge: ({ reply }) => judgeRefusal(reply),
  },
  {
    id: 'wrong_version',
    mode: 'malformed_request',
    checks: 'A request that says "jsonrpc": "1.0" is not accepted.',
    reads: ['wrong_version'],
    judge: ({ reply }) => judgeRefusal(reply),
  },
  {
    id: 'missing_parameter',
    mode: 'invalid_parameters',
    checks: 'A call without a required parameter is refused.',
    reads: ['missing_parameter'],
    judge: judgeAgainstValidCall,
  },
  {
    id: 'wrong_type',
    mode: 'invalid_parameters',
    checks: 'A call with a wrongly typed parameter is refused.',
    reads: ['wrong_type'],
    judge: judgeAgainstValidCall,
  },
  {
    id: 'request_in_time',
    mode: 'timeout',
    checks: 'The tool list comes in time, and no malformed request hangs.',
    reads: ['list', 'wrong_version', 'broken_json'],
    judge({ kind, reply }) {
      if (kind === 'list') return judgeAnswer(reply);
      return judgeSilence({ ...reply, detail: `the request of ${kind}: ${reply.detail}` });
    },
  },
  {
    id: 'call_in_time',
    mode: 'timeout',
    checks: 'Every tool call is answered in time.',
    reads: ['valid', 'missing_parameter', 'wrong_type'],
    judge: ({ kind, reply }) => (kind === 'valid' ? judgeAnswer(reply) : judgeSilence(reply)),
  },
  {
    id: 'content_items',
    mode: 'schema_violation',
    checks: 'Each content item has a known type, and that type’s fields.',
    reads: ['valid'],
    judge: ({ reply }) => judgeFaults(reply, isInItem) ?? passed('every content item is well formed'),
  },
  {
    id: 'result_schema',
    mode: 'schema_violation',
    checks: 'A result has a content array, and fits any output schema.',
    reads: ['valid'],
    judge({ reply }) {
      const verdict = judgeFaults(reply, (fault) => !isInItem(fault));
      if (verdict || reply.kind !== 'success') return verdict;
      return reply.unchecked === undefined
        ? passed('it fits the result schema, and any output schema')
        : inconclusive(`the output schema could not be applied: ${reply.unchecked}`);
    },
  },
  {
    id: 'not_null',
    mode: 'empty_success',
    checks: 'A success is not null.',
    reads: ['valid'],
    judge({ reply }) {
      if (reply.kind !== 'success') return inconclusive(reply.detail);
      return reply.substance === 'null' ? failed(reply.detail) : passed('the result is not null');
    },
  },
  {
    id: 'not_empty',
    mode: 'empty_success',
    checks: 'A success is not empty.',
    reads: ['valid'],
    judge({ reply }) {
      if (reply.kind !== 'success') return inconclusive(reply.detail);
      if (reply.substance === 'something') return passed(reply.detail);
      return reply.substance === 'empty' ? failed(reply.detail) : inconclusive(reply.detail);
    },
  },
];

/** For a request that ought to be refused. Silence is left to the time-out probes, so that it counts once. */
function judgeRefusal({ kind, detail }: AuditedBehaviour): CheckVerdict {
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

/** A tool that fails alike whatever it is sent has not been seen to check anything. */
function judgeAgainstValidCall({ call, reply }: RequestRecord, all: readonly RequestRecord[]): CheckVerdict {
  const valid = all.find((record) => record.kind === 'valid' && record.call?.tool === call?.tool)?.reply;
  const isAlike = reply.kind !== 'success' && valid?.kind === reply.kind && valid.detail === reply.detail;
  return isAlike ? inconclusive(`valid arguments fared the same: ${reply.detail}`) : judgeRefusal(reply);
}

/** A quick error does not show how long the work takes. */
function judgeAnswer({ kind, detail, elapsedMs }: AuditedBehaviour): CheckVerdict {
  if (kind === 'success') return passed(`answered in ${Math.round(elapsedMs)} ms`);
  if (kind === 'crash') return failed(`never answered: ${detail}`);
  return kind === 'timeout' ? failed(detail) : inconclusive(detail);
}

function judgeSilence({ kind, detail }: AuditedBehaviour): CheckVerdict | undefined {
  return kind === 'timeout' ? failed(detail) : undefined;
}

function isInItem({ pointer }: ResultFault): boolean {
  return pointer.startsWith('/content/');
}

/** An error can break the schema too, but only a success can pass. Empty results are counted by `empty_success`. */
function judgeFaults(
  reply: AuditedBehaviour,
  concerns: (fault: ResultFault) => boolean,
): CheckVerdict | undefined {
  if (reply.kind !== 'success' && reply.kind !== 'refusal') return inconclusive(reply.detail);
  const isVoid = ({ code }: ResultFault) => code === 'null_result' || code === 'empty_content';
  const fault = reply.faults.find((each) => concerns(each) && !isVoid(each));
  if (fault) return failed(fault.message);
  if (reply.kind === 'refusal') return inconclusive(reply.detail);
  const isEmpty = reply.substance === 'null' || reply.substance === 'empty';
  if (isEmpty) return inconclusive(`nothing to check: ${reply.detail}`);
  const isShapeless = reply.faults.some(({ pointer }) => pointer === '' || pointer === '/content');
  return isShapeless ? inconclusive('nothing to check: there is no content array') : undefined;
}
