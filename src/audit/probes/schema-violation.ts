import type { ResultFault } from '../../mcp/tool-call/index.js';
import type { Reply } from '../read-reply.js';
import { failed, inconclusive, type Probe, passed, type Verdict } from './probe.js';

export const contentItems: Probe = {
  id: 'content_items',
  mode: 'schema_violation',
  checks: 'Each content item has a known type, and that type’s fields.',
  reads: ['valid'],
  judge: ({ reply }) => judgeFaults(reply, isInItem) ?? passed('every content item is well formed'),
};

export const resultSchema: Probe = {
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
};

function isInItem({ pointer }: ResultFault): boolean {
  return pointer.startsWith('/content/');
}

/** An error can break the schema too, but only a success can pass. Emptiness is another mode's to count. */
function judgeFaults(reply: Reply, concerns: (fault: ResultFault) => boolean): Verdict | undefined {
  if (reply.kind !== 'success' && reply.kind !== 'refusal') return inconclusive(reply.detail);
  const isVoid = ({ code }: ResultFault) => code === 'null_result' || code === 'empty_content';
  const fault = reply.faults.find((each) => concerns(each) && !isVoid(each));
  if (fault) return failed(fault.message);
  if (reply.kind === 'refusal') return inconclusive(reply.detail);
  const isHollow = reply.substance === 'null' || reply.substance === 'empty';
  if (isHollow) return inconclusive(`nothing to check: ${reply.detail}`);
  const isShapeless = reply.faults.some(({ pointer }) => pointer === '' || pointer === '/content');
  return isShapeless ? inconclusive('nothing to check: there is no content array') : undefined;
}
