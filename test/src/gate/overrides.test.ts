import { expect, it } from 'vitest';
import { toolDigest } from '../../../scoring/digest.js';
import { mockServer } from '../../support/mock-server.js';
import { execTool, readTool } from '../../support/observations.js';
import { codesOf, project } from './project.js';

const notExec = (server, tool = execTool()) => [
  { server, toolDigest: toolDigest(tool), label: 'exec', value: false, reason: 'Fixed words.' },
];

it('check corrects a label of a URL or of a config entry, and says when an override fits nothing', async () => {
  const team = project();
  const { url } = await mockServer({ tools: [execTool()] });
  const corrected = await team.check(url, '--json', '--overrides', team.write('url.json', notExec(url)));
  expect(corrected.json()).toMatchObject({ risk: 'medium', overrides: [{ tool: 'run_command' }] });
  expect(corrected.stderr).toBe('');

  const config = team.write('.mcp.json', { mcpServers: { ops: { url } } });
  const ofConfig = await team.check(config, '--json', '--overrides', team.write('ops.json', notExec('ops')));
  expect(ofConfig.json().servers[0].report.capabilities).toEqual([]);

  const stale = await team.check(
    url,
    '--json',
    '--overrides',
    team.write('old.json', notExec('*', readTool())),
  );
  expect(stale.json().risk).toBe('high');
  expect(stale.stderr).toContain('fits no tool');
});

it("verify holds the corrected label to the policy, and to a change's grade", async () => {
  const team = project();
  const server = await mockServer({
    tools: [execTool('run_job', { description: 'Creates a job.', inputSchema: { type: 'object' } })],
  });
  await team.lock(server.url, '--name', 'ops');
  team.write('assay.policy.json', { forbiddenCapabilities: ['exec'], failOn: 'escalation' });
  const gained = execTool('run_job');
  server.set({ tools: [gained] });

  const [before] = (await team.verify('--json')).json().servers;
  expect([before.level, before.gained, codesOf(before)]).toEqual([
    'escalation',
    ['exec'],
    ['forbidden_capability'],
  ]);
  const after = await team.verify(
    '--json',
    '--overrides',
    team.write('overrides.json', notExec('ops', gained)),
  );
  expect(after.json()).toMatchObject({
    status: 'passed',
    warnings: [],
    servers: [{ gained: [], findings: [] }],
  });
});
