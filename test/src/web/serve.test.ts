import { describe, expect, it, onTestFinished } from 'vitest';
import { SCHEMA_VERSION } from '../../../migrations/index.js';
import { METHOD } from '../../../scoring/method.js';
import { VERSION } from '../../../src/common/process/version.js';
import { runCli, startCli } from '../../support/cli.js';
import { registryRow, startMockRegistry } from '../../support/mock-registry.js';
import { storePlace } from '../../support/stores.js';
import { until } from '../../support/time.js';

async function startServing(flags, env = {}) {
  const cli = startCli(['serve', '--port', '0', ...flags], { env });
  onTestFinished(cli.stop);
  const [url] = await until(() => /http:\/\/[\d.:]+/.exec(cli.stdout()));
  return { ...cli, url, json: async (path) => (await fetch(url + path)).json() };
}

describe('assay serve', () => {
  it('serves on loopback, refuses a busy port in one line, and stops on Ctrl-C', async () => {
    const serving = await startServing((await storePlace()).flags, { ASSAY_COMMIT: 'abc123' });
    const { hostname, port } = new URL(serving.url);
    expect(hostname).toBe('127.0.0.1');
    expect(serving.stderr()).toContain('holds no server yet');
    expect(await serving.json('/healthz')).toEqual({ status: 'ok' });
    expect(await serving.json('/v1/build')).toEqual({
      version: VERSION,
      commit: 'abc123',
      method: METHOD,
      schema: SCHEMA_VERSION,
    });
    expect(await serving.json('/v1/stats')).toMatchObject({ servers: 0, lastRun: null });

    const second = await runCli(['serve', '--port', port, ...(await storePlace()).flags]);
    expect(second).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^assay: .*the port is in use.*\n$/),
    });
    expect((await serving.stop()).code).toBe(0);
    await expect(fetch(serving.url)).rejects.toThrow();
  });

  it('passes its flags on', async () => {
    const { flags } = await storePlace();
    const registry = await startMockRegistry({ rows: [registryRow('com.example/package')] });
    onTestFinished(registry.close);
    await runCli(['run', '--registry', registry.url, '--no-probe', ...flags]);
    const serving = await startServing([
      ...flags,
      ...'--json --offer-status live --rate-limit 3 --trust-proxy --public-url https://assay.example/'.split(
        ' ',
      ),
    ]);

    expect(JSON.parse(serving.stdout())).toEqual({ url: serving.url });
    expect((await serving.json('/v1/servers')).items).toHaveLength(1);
    expect((await serving.json('/v0.1/servers')).servers).toEqual([]);
    expect((await serving.json('/openapi.json')).servers).toEqual([{ url: 'https://assay.example' }]);
    expect((await serving.json('/v1/build')).status).toBe(429);
    expect(
      (await fetch(`${serving.url}/v1/build`, { headers: { 'x-forwarded-for': '192.0.2.1' } })).status,
    ).toBe(200);
  });

  it.each([
    ['--port', '70000', /0 to 65535/],
    ['--public-url', 'javascript:alert(1)', /origin/],
    ['--offer-lacks', 'exce', /exec, financial/],
    ['--trust-proxy', 'nginx', /address or a CIDR range/],
  ])('refuses %s %s', async (flag, value, cause) => {
    const result = await runCli(['serve', flag, value, ...(await storePlace()).flags]);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
  });
});
