import type { JsonObject } from '../../../json/values.js';
import { inspectToolResult, type ResultFault } from '../../mcp/tool-call/index.js';
import { type AgentResponse, explicitError } from '../messages/answer.js';
import { withValue } from '../messages/wire-text.js';
import type { ToolProfile } from './tool-profile.js';
import type { Ruling } from './verdict.js';

export const OUTCOME_UNKNOWN =
  'The outcome is unknown: the call may have taken effect, and it was not sent again. Check before you repeat it.';

/** Decides what the agent gets for the server's answer to a `tools/call`, unless that is a protocol error. */
export function judgeResult(
  request: JsonObject,
  answer: AgentResponse,
  profile: ToolProfile | undefined,
  onEmpty: 'allow' | 'warn' | 'block' = 'warn',
): Ruling {
  const { reply } = answer;
  const { faults, repaired, isError, unchecked } = inspectToolResult(reply?.result, profile?.definitions[0]);
  const isRead = profile?.isRead ?? false;
  // Blocking a write's empty result would hide that the write succeeded.
  const mayBeEmpty = onEmpty !== 'block' || !isRead;
  const isTolerated = ({ code }: ResultFault) => code === 'empty_content' && mayBeEmpty;
  const fatal = faults.find((fault) => !fault.repairable && !isTolerated(fault));
  if (fatal) {
    const words = `the server gave no usable result: ${fatal.message}.${isRead ? '' : ` ${OUTCOME_UNKNOWN}`}`;
    return {
      decision: 'block',
      reason: fatal.code,
      answer: { ...explicitError(request, words), headers: answer.headers },
    };
  }

  const warnsOfEmpty = onEmpty !== 'allow' && faults.some(isTolerated);
  const warnings = [...(warnsOfEmpty ? ['empty_content'] : []), ...(unchecked ? ['output_unchecked'] : [])];
  const repairedFault = faults.find(({ repairable }) => repairable);
  if (reply && repaired && repairedFault) {
    const rewritten = { ...answer, reply: withValue(reply, ['result', 'content'], repaired.content) };
    return { decision: 'rewrite', reason: repairedFault.code, warnings, answer: rewritten };
  }
  const plainReason = warnsOfEmpty ? 'empty_content' : 'ok';
  return { decision: 'allow', reason: isError ? 'tool_error' : plainReason, warnings, answer };
}
