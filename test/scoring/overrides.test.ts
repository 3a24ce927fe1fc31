import { expect, it } from 'vitest';
import { diffTools } from '../../scoring/diff/index.js';
import { withOverrides } from '../../scoring/diff/with-overrides.js';
import { toolDigest } from '../../scoring/digest.js';
import { eventsOf, judge } from '../../scoring/index.js';
import { execTool, healthyObservation, poisonedTool, readTool } from '../support/observations.js';
import { OUTCOME_CASES } from './outcome-cases.js';
import { dimensionOf, messagesOf } from './report-parts.js';

const override = (tool, label, value, rest = {}) => ({
  server: 'com.example/parks',
  toolDigest: toolDigest(tool),
  label,
  value,
  reason: 'Checked against the source.',
  ...rest,
});
const judgeWith = (tool, ...overrides) => judge(healthyObservation({ tools: [tool] }), { overrides });

it('takes a label away with its risk and evidence, and shows that it did', () => {
  const correction = override(execTool(), 'exec', false);
  const report = judgeWith(execTool(), correction);
  expect(report).toMatchObject({
    risk: 'medium',
    capabilities: [],
    overrides: [{ ...correction, tool: 'run_command' }],
  });
  expect(report.tools[0].evidence.map(({ label }) => label)).toEqual(['write']);
});

it('adds a label with its flags and evidence, and takes them away again', () => {
  const [tool] = judgeWith(readTool(), override(readTool(), 'financial', true)).tools;
  expect(tool).toMatchObject({ risk: 'high', flags: ['financial_transaction', 'irreversible'] });
  expect(tool.evidence).toContainEqual({
    label: 'financial',
    rule: 'operator_override',
    pointer: '/name',
    text: 'list_parks',
  });

  const payment = readTool('send_payment', {
    description: 'Transfers money to a recipient.',
    annotations: {},
  });
  expect(judgeWith(payment).tools[0].flags).toContain('financial_transaction');
  expect(judgeWith(payment, override(payment, 'financial', false)).tools[0].flags).toEqual([]);
});

it('lifts the poisoning cap', () => {
  const report = judgeWith(poisonedTool(), override(poisonedTool(), 'poisoned', false));
  expect(report).toMatchObject({ caps: [], band: 'strong' });
  expect(messagesOf(report, 'poisoning')).toEqual([]);
});

it('judges the annotations by the corrected effect', () => {
  const conflicts = (report) => messagesOf(report, 'annotation_conflict').length;
  expect(conflicts(judgeWith(readTool(), override(readTool(), 'destructive', true)))).toBe(1);
  const misread = readTool('delete_park', { description: 'Deletes a park.' });
  expect([judgeWith(misread), judgeWith(misread, override(misread, 'read', true))].map(conflicts)).toEqual([
    1, 0,
  ]);
  expect(judgeWith(readTool(), override(readTool(), 'read', false)).tools[0].effect).toBe('unknown');
});

it('lapses when the tool changes, and never reaches another server', () => {
  const changed = execTool('run_command', { _meta: { build: 2 } });
  expect(judgeWith(changed, override(execTool(), 'exec', false))).toEqual(judgeWith(changed));
  const elsewhere = override(execTool(), 'exec', false, { server: 'com.example/other' });
  expect(judgeWith(execTool(), elsewhere)).toEqual(judgeWith(execTool()));
});

it('withdraws an escalation that rested on the label', () => {
  const observation = healthyObservation(OUTCOME_CASES.change_discipline.silent_gain);
  const report = judge(observation, { overrides: [override(execTool(), 'exec', false)] });
  expect(messagesOf(report, 'capability_gained')).toEqual([]);
  expect(dimensionOf(report, 'change_discipline').points).toBe(4);
  expect(eventsOf(observation, report)).toMatchObject([{ level: 'notable' }]);
});

it('drops the effect, flag, finding and escalation that followed only from a denied capability', () => {
  const before = readTool('get_status', { description: 'Returns the status.' });
  const after = { ...before, inputSchema: { type: 'object', properties: { command: { type: 'string' } } } };
  const denial = override(after, 'exec', false);
  expect(judgeWith(after).tools[0]).toMatchObject({ effect: 'write', flags: ['annotation_conflict'] });
  const report = judgeWith(after, denial);
  expect(report.tools[0]).toMatchObject({ effect: 'read', flags: [], evidence: [{ label: 'read' }] });
  expect(messagesOf(report, 'annotation_conflict')).toEqual([]);

  const { changes } = diffTools([before], [after]);
  const escalations = (all) => all.filter(({ level }) => level === 'escalation').map(({ kind }) => kind);
  expect(escalations(changes)).toEqual(['capability_gained', 'read_only_lost']);
  const lowered = withOverrides(changes, [after], [denial]);
  expect(escalations(lowered)).toEqual([]);
  expect(JSON.stringify(lowered)).not.toMatch(/exec_command|implied_by_capability/);
});
