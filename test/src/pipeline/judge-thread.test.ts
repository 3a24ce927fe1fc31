import { expect, it, onTestFinished } from 'vitest';
import { judgeBatch } from '../../../src/pipeline/judging/judge-batch.js';
import { JudgeThread } from '../../../src/pipeline/judging/judge-thread.js';
import { daysLater, execTool, healthyEndpoint, listing } from '../../support/observations.js';

function batchOf(night, endpoint, memory = null) {
  const probed = JSON.stringify({ serverId: 1, observedAt: daysLater(night), endpoints: [endpoint] });
  return { runId: night, overrides: [], servers: [{ probed, listing: JSON.stringify(listing()), memory }] };
}

it('judges as the main thread does, asks for the past that it lacks, and passes a failure on', async () => {
  const thread = new JudgeThread();
  onTestFinished(() => thread.end());
  await thread.started;

  const { rows } = await thread.judge(batchOf(1, healthyEndpoint()), () => expect.unreachable());
  const read = async (digests) => rows.blobs.filter(({ digest }) => digests.includes(digest));
  const changed = batchOf(2, healthyEndpoint({ tools: [execTool()] }), rows.staged[0].current_row.memory);
  const judged = await thread.judge(changed, read);
  expect(judged).toEqual(await judgeBatch(changed, read));
  expect(judged.rows.staged[0].events).toMatchObject([{ alert: 'escalation' }]);

  await expect(thread.judge(changed, async () => [])).rejects.toThrow(/the store is damaged/);
  expect(thread.state).toBe('ended');
});
