import { onTestFinished } from 'vitest';
import { judge } from '../../../scoring/index.js';
import { observationSchema } from '../../../scoring/observation/observation.js';
import { createProber, observeTarget } from '../../../src/probes/index.js';
import { startMockServer } from '../../support/mock-server.js';

/** Starts a mock server and probes it as `check` does. A concurrent test must give its `context`. */
export async function probeMock(serverOptions = {}, options = {}, context = { onTestFinished }) {
  const server = await startMockServer(serverOptions);
  context.onTestFinished(server.close);
  const observation = observationSchema.parse(await observeTarget(server.url, options));
  return { server, observation, probes: observation.endpoints[0].probes, report: judge(observation) };
}

/** A census prober that may reach loopback, closed when the test ends. */
export function testProber(options = {}) {
  const prober = createProber({ allowPrivate: true, hostRate: 0, ...options });
  onTestFinished(() => prober.close());
  return prober;
}

export const remoteAt = (url, type = 'streamable-http') => ({ type, url, headers: [], variables: [] });

export const codesOf = (report) => report.findings.map(({ code }) => code);

export const dimensionOf = (report, id) => report.dimensions.find((dimension) => dimension.id === id);

export const CARD = {
  $schema: 'https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json',
  name: 'test.example/weather',
  version: '1.0.0',
  description: 'Weather forecasts.',
};
