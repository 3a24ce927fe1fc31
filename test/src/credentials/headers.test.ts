import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { expandVariables } from '../../../src/credentials/index.js';
import { runCli } from '../../support/cli.js';
import { tempDir } from '../../support/files.js';
import { mockServer } from '../../support/mock-server.js';
import { PROBE_IDS, plantedServer, text } from '../audit/planted-server.js';
import { expectNoSecret } from './signing-in.js';

const TOKEN = 'tok-5d41402abc4b2a76';
const reference = (inside) => `\${${inside}}`;

describe('--header', () => {
  it('is filled from a variable, and is in no output though the server echoes it', async () => {
    const answer = () => ({ ...text(`Unknown city for ${TOKEN}`), isError: true });
    const server = await plantedServer({ oauth: { token: TOKEN }, answer });
    const path = join(tempDir(), 'audit.json');
    const header = `Authorization: Bearer ${reference('TOKEN')}`;
    const result = await runCli(
      ['audit', `${server.url}?api_key=in-the-query`, '-H', header, '--json-path', path],
      {
        env: { TOKEN },
      },
    );
    expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining('Unknown city for [redacted]') });
    expectNoSecret([TOKEN, 'in-the-query'], result, readFileSync(path, 'utf8'));
  });

  it('stays behind when the server redirects to another origin, whatever its name', async () => {
    const moved = await plantedServer();
    const server = await mockServer({ intercept: ({ send }) => send(307, '', { location: moved.url }) });
    const headers = ['-H', `Authorization: Bearer ${TOKEN}`, '-H', 'X-Tenant: tenant-4711'];
    expect((await runCli(['score', server.url, ...headers, '--allow-private'])).code).toBe(0);
    expect(server.requests[0].headers['x-tenant']).toBe('tenant-4711');
    expectNoSecret([TOKEN, 'tenant-4711'], moved.requests);
  });

  it.each(['passed', 'audited', 'wrong_type'])(
    'leaves the report whole when the key is "%s"',
    async (key) => {
      const { url } = await plantedServer();
      const report = (await runCli(['audit', url, '-H', `X-Api-Key: ${key}`, '--json'])).json();
      expect(report).toMatchObject({
        status: 'audited',
        probes: PROBE_IDS.map((id) => ({ id, status: 'passed' })),
      });
    },
  );
});

describe('variables', () => {
  const env = { A: 'one', EMPTY: '', NESTED: reference('A') };

  it.each([
    ['A', 'one'],
    ['env:A', 'one'],
    ['UNSET:-two', 'two'],
    ['EMPTY:-two', 'two'],
    ['NESTED', reference('A')],
  ])('fill in %s', (inside, value) => {
    expect(expandVariables(`<${reference(inside)}>`, env)).toBe(`<${value}>`);
  });

  it.each(['UNSET', 'constructor'])('refuse %s, which is not set', (name) => {
    expect(() => expandVariables(reference(name), env)).toThrow(`${name} is not set`);
  });
});
