import { describe, expect, it } from 'vitest';
import { classifyTool } from '../../../classifier/index.js';
import { callBreaches, readPolicy, serverBreaches, toolBreaches } from '../../../src/gate/index.js';
import { EMPTY_POLICY } from '../../../src/gate/policy/policy.js';
import { ASSAY_SCRIPT } from '../../../src/gate/policy/proxy-entry.js';
import { runCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { mockServer } from '../../support/mock-server.js';
import { expectError, guarded, READ, TOOLS, WRITE } from '../proxy/harness.js';
import { codesOf, project, ref } from './project.js';

const NOW = new Date('2030-01-01');
const policyOf = (keys) => ({ ...EMPTY_POLICY, ...keys });
const keysOf = (breaches) => breaches.map(({ key }) => key);
const launchOf = (text) => {
  const [command, ...args] = text.split(' ');
  return text.startsWith('http')
    ? { kind: 'http', url: text, headers: {} }
    : { kind: 'stdio', command, args, env: {} };
};

describe('servers', () => {
  const allowServers = [
    'https://*.example.com/*',
    'npm:@example/*',
    'pypi:diary@1.*',
    'oci:team/db:2',
    'node /srv/*',
  ];
  it.for([
    ['https://A.example.com:443/mcp', true],
    ['https://other.test/.example.com/mcp', false],
    ['https://a.example.com@other.test/', false],
    ['https://other.test#.example.com/', false],
    ['http://a.example.com/mcp', false],
    ['npx -y @example/diary@1.0.0', true],
    ['npx @example/diary@npm:other', false],
    ['npx @example/diary@https://other.test/a', false],
    ['npx -p @example/diary -p other other', false],
    ['npx --registry https://other.test @example/diary', false],
    ['uvx diary==1.2', true],
    ['uvx diary==2.0', false],
    ['docker run -i team/db:2', true],
    ['node /srv/server.js', true],
    ['node /srv/../tmp/server.js', false],
    ['npx mcp-assay proxy --stdio -- npx @example/diary', true],
    ['npx mcp-assay@npm:other proxy --stdio -- npx @example/diary', false],
    ['assay proxy --stdio -- npx other', false],
    ['other assay proxy --stdio -- npx @example/diary', false],
  ])('%s is allowed: %s', ([text, isAllowed]) => {
    expect(keysOf(serverBreaches(policyOf({ allowServers }), 's', launchOf(text), NOW))).toEqual(
      isAllowed ? [] : ['allowServers'],
    );
  });

  it.for([
    ['npx diary@1.0.0', '2029-12-31', []],
    ['npx diary@latest', '2029-12-31', ['requirePinned']],
    ['npx diary@latest', '2030-01-01', []],
  ])('%s with an exception until %s', ([text, expires, keys]) => {
    const policy = policyOf({
      requirePinned: true,
      exceptions: [{ server: 's', allow: ['requirePinned'], expires }],
    });
    expect(keysOf(serverBreaches(policy, 's', launchOf(text), NOW))).toEqual(keys);
  });
});

it.for([
  [{ denyTools: ['create_*'] }, ['denyTools']],
  [{ denyTools: ['shop/*'], allowTools: ['*'] }, ['denyTools']],
  [{ denyTools: ['billing/*'] }, []],
  [{ allowTools: ['shop*'] }, ['allowTools']],
  [{ allowTools: [] }, ['allowTools']],
  [{ allowTools: ['shop/create_order'], readOnly: true }, ['readOnly']],
])('holds a write to %j', ([keys, broken]) => {
  expect(keysOf(toolBreaches(policyOf(keys), 'shop', classifyTool(WRITE), NOW))).toEqual(broken);
});

describe('limits', () => {
  it.for([
    [{ path: '/srv/docs/a/../100%.md' }, true],
    [{ path: 'c:\\Docs\\a.md' }, true],
    ...[
      '/srv/docs/../key',
      '/srv/docs2/a',
      'a.md',
      '/srv/docs/%2e%2e/key',
      '/srv/docs/..\\key',
      'D:\\docs\\a',
      ['/srv/docs/a'],
      null,
    ].map((path) => [{ path }, false]),
    [{}, false],
    [{ path: '/srv/docs/a', Path: '/key' }, false],
  ])('paths lets %j through: %s', ([args, passes]) => {
    const policy = policyOf({ paths: { 'files/read': { path: ['/srv/docs', 'C:\\docs'] } } });
    expect(keysOf(callBreaches(policy, 'files', 'read', args, NOW))).toEqual(passes ? [] : ['paths']);
  });

  it('refuses a call whose limit cannot be evaluated', () => {
    const [breach] = callBreaches(policyOf({ arguments: { a: { $ref: '#' } } }), 's', 'a', {}, NOW);
    expect(breach.words).toContain('could not be evaluated');
  });

  it.for([
    ['arguments: {a: {properties: {b: {pattern: "(?=x)"}}}}', 'linear time'],
    ['arguments: {a: {properties: {b: {maximun: 1}}}}', 'line 1: arguments.a.properties.b.maximun'],
    ['arguments: {a: {maximum: ten}}', 'malformed'],
    ['paths: {a: {path: [docs]}}', 'absolute'],
  ])('%s is an error in the file', async ([text, cause]) => {
    await expect(readPolicy(tempFile('policy.yaml', text))).rejects.toThrow(cause);
  });
});

describe('the commands', () => {
  it('the proxy hides and refuses, with a reason', async () => {
    const limit = { required: ['order_id'], properties: { order_id: { type: 'integer', maximum: 9 } } };
    const policy = { readOnly: true, denyTools: ['get_stock'], arguments: { 'shop/get_order': limit } };
    const { agent, proxy } = await guarded({ locked: TOOLS, policy });
    expect(await agent.list()).toEqual([READ]);
    expectError(await agent.call('create_order'), /readOnly is set/);
    expectError(await agent.call('get_order', { order_id: 10 }), /limits its arguments.*order_id/);
    expect((await agent.call('get_order', { order_id: 9 })).isError).toBeFalsy();
    expect(
      proxy
        .calls()
        .slice(0, 2)
        .map(({ reason }) => reason),
    ).toEqual(['forbidden_tool', 'forbidden_arguments']);
  });

  it('the proxy does not start under a rule that needs the server’s name', async () => {
    const team = project();
    const { command, args } = team.local();
    const result = await runCli([
      'proxy',
      '--stdio',
      '--policy',
      team.write('p.json', { denyTools: ['shop/*'] }),
      '--',
      command,
      ...args,
    ]);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('--server NAME') });
    expect(team.started()).toBeNull();
  });

  it('check and verify fail a forbidden tool, unless the entry’s proxy has the same policy', async () => {
    const { url } = await mockServer({ tools: TOOLS });
    const team = project({ SHOP: url });
    const policy = team.write('assay.policy.json', { readOnly: true, allowServers: [url] });
    const proxied = (...more) => ({
      command: 'assay',
      args: ['proxy', '--stdio', '--upstream', url, ...more],
    });
    const mcpServers = {
      bare: { url: ref('SHOP') },
      guarded: proxied(),
      lax: proxied('--policy', team.write('lax.json', {})),
    };
    const config = team.write('.mcp.json', { mcpServers });
    const checked = await team.check(config, '--policy', policy, '--run-commands', '--json');
    await team.lock(config, '--run-commands');
    for (const result of [checked, await team.verify('--run-commands', '--json')]) {
      const codes = result
        .json()
        .servers.map((server) => codesOf(server).filter((code) => code !== 'tool_collision'));
      expect([result.code, codes]).toEqual([
        1,
        [['forbidden_tool'], ['blocked_by_proxy'], ['forbidden_tool']],
      ]);
    }
    expect((await team.verify('--run-commands', '--only', 'guarded')).code).toBe(0);
  });

  it('no command contacts or starts a server that is not approved', async () => {
    const [team, server] = [project(), await mockServer()];
    team.env.HOME = team.folder;
    const mcpServers = { own: team.local(), remote: { url: server.url } };
    const config = team.write('.cursor/mcp.json', { mcpServers });
    await team.lock(config, '--run-commands');
    expect(team.started()).not.toBeNull();
    const requests = server.requests.length;
    const flags = ['--run-commands', '--policy', team.write('p.json', { allowServers: ['npm:*'] })];
    for (const run of [
      () => team.check(config, ...flags),
      () => team.check('--all', ...flags),
      () => team.verify(...flags),
    ])
      expect(await run()).toMatchObject({ code: 1, stdout: expect.stringContaining('forbidden_server') });
    const guard = await runCli(['guard', config, '--yes', '--lock', team.path('assay.lock.json'), ...flags]);
    expect(guard).toMatchObject({ code: 3, stderr: expect.stringContaining('not in allowServers') });
    expect([team.started(), server.requests.length]).toEqual([null, requests]);
  });

  it.for([
    ['assay', []],
    [`node ${ASSAY_SCRIPT}`, []],
    ['npx -y mcp-assay@1.0.0', []],
    ['/opt/other/assay', ['allowServers']],
    ['node assay', ['allowServers']],
    ['npx -p mcp-assay other', ['allowServers']],
  ])('is "%s" the proxy of an approved server?', ([program, keys]) => {
    const launch = launchOf(`${program} proxy --stdio --upstream https://a.example.com/mcp`);
    const policy = policyOf({ allowServers: ['https://a.example.com/*'] });
    expect(keysOf(serverBreaches(policy, 'a', launch, NOW))).toEqual(keys);
  });
});
