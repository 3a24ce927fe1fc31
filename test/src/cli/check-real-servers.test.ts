import { expect, it, onTestFinished } from 'vitest';
import { runCli } from '../../support/cli.js';
import {
  SDK_TOOLS,
  startEverything,
  startLegacySdkServer,
  startModernSdkServer,
  stdioTarget,
} from '../../support/sdk-servers.js';

async function served(starting) {
  const server = await starting;
  onTestFinished(server.close);
  return [server.url];
}

const started = ({ command, args }) => ['--', command, ...args];

async function reportOf(target) {
  const { code, json } = await runCli(['check', '--json', ...(await target())]);
  const report = json();
  const points = Object.fromEntries(report.dimensions.map(({ id, points }) => [id, points]));
  expect({ code, status: report.status }).toEqual({ code: 0, status: 'live' });
  expect(points).toMatchObject({
    task_success: 4,
    installability: 4,
    transport_compliance: 4,
    schema_validity: 4,
  });
  expect(report.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(report.coverage).toBe(1);
  return report;
}

it.for([
  ['streamable-http', () => served(startEverything('streamable-http'))],
  ['sse', () => served(startEverything('sse'))],
  ['stdio', () => started(stdioTarget('everything'))],
])('is right about server-everything over %s', async ([transport, target]) => {
  const { server, tools } = await reportOf(target);
  expect(server.transport).toBe(transport);
  expect(tools).toContainEqual(expect.objectContaining({ name: 'get-sum', capabilities: [] }));
  expect(tools.filter(({ poisoned }) => poisoned)).toEqual([]);
});

it.for([
  ['2026-07-28', 'streamable-http', () => served(startModernSdkServer())],
  ['2026-07-28', 'stdio', () => started(stdioTarget('modern'))],
  ['2025-11-25', 'streamable-http', () => served(startLegacySdkServer())],
  ['2025-11-25', 'sse', () => served(startLegacySdkServer({ transport: 'sse' }))],
])('is right about an official-SDK server of %s over %s', async ([protocolVersion, transport, target]) => {
  const { server, tools } = await reportOf(target);
  expect(server).toMatchObject({ protocolVersion, transport });
  expect(tools.map(({ name }) => name)).toEqual(SDK_TOOLS);
});
