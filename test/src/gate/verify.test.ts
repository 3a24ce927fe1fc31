import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { findLockedServer, readLockFile } from '../../../src/gate/index.js';
import { policyJsonSchema } from '../../../src/gate/policy/policy.js';
import { mockServer, RpcFault } from '../../support/mock-server.js';
import { execTool, readTool } from '../../support/observations.js';
import { codesOf, project } from './project.js';

const REWORDED = readTool('list_parks', { description: 'Lists all the parks of a region.' });

/** A project that locked `before` under the name `parks`, which now offers `after`. */
async function drifted(before, after = before) {
  const team = project();
  await team.lock(team.write('tools.json', before), '--name', 'parks');
  team.write('tools.json', after);
  return team;
}

describe('drift', () => {
  it.for([
    ['none', [readTool()], 0, 0],
    ['cosmetic', [REWORDED], 0, 0],
    ['notable', [readTool(), readTool('list_trails')], 0, 1],
    ['breaking', [], 1, 1],
    ['escalation', [readTool(), execTool()], 1, 1],
  ])('%s is held to the default level and to --fail-on', async ([level, after, byDefault, atNotable]) => {
    const team = await drifted([readTool()], after);
    const before = team.read();
    const result = await team.verify('--json');
    expect([result.json().level, result.code, (await team.verify('--fail-on', 'notable')).code]).toEqual([
      level,
      byDefault,
      atNotable,
    ]);
    expect(team.read()).toBe(before);
  });

  it('is seen behind a proxy that a config starts, and that proxy finds its entry', async () => {
    const [team, server] = [project(), await mockServer({ tools: [readTool()] })];
    const proxied = (...rest) => ({
      command: 'npx',
      args: ['--no', '--', 'assay', 'proxy', '--stdio', ...rest],
    });
    const { command, args } = team.local();
    const mcpServers = {
      remote: proxied('--upstream', server.url, '-H', 'X-Team: parks'),
      local: proxied('--env', 'MODE=test', '--', command, ...args),
    };
    expect((await team.lock(team.write('.mcp.json', { mcpServers }), '--run-commands')).code).toBe(0);
    expect([server.requests[0].headers['x-team'], team.started().env.MODE]).toEqual(['parks', 'test']);
    const lock = await readLockFile(team.path('assay.lock.json'));
    expect(findLockedServer(lock, { kind: 'http', url: server.url }).name).toBe('remote');
    expect(findLockedServer(lock, { kind: 'stdio', command, args }).name).toBe('local');
    server.set({ tools: [readTool(), execTool()] });
    expect((await team.verify('--run-commands', '--json')).json().level).toBe('escalation');
  });

  it('of a live server shows what changed and what was gained', async () => {
    const tools = [readTool('list_parks', { description: 'Lists the parks of a region.' })];
    const [team, server] = [project(), await mockServer({ tools })];
    await team.lock(server.url);
    server.set({ tools: [REWORDED, execTool()] });
    const { code, stdout } = await team.verify('--verbose');
    expect(code).toBe(1);
    expect(stdout).toMatch(/gained +exec/);
    expect(stdout).toMatch(/before +Lists the parks.*\s+after +Lists all the parks/);
  });

  it('that passes still names what the proxy would refuse, in every format', async () => {
    const team = await drifted([readTool()], [REWORDED]);
    for (const format of ['terminal', 'sarif', 'markdown']) {
      const { code, stdout } = await team.verify('--format', format);
      expect([code, stdout]).toEqual([0, expect.stringMatching(/proxy would refuse\W+list_parks/)]);
    }
    const refusals = async () => (await team.verify('--json')).json().servers[0].proxyRefuses;
    expect(await refusals()).toEqual([{ tool: 'list_parks', reason: 'definition_changed' }]);
    team.write('assay.policy.json', { failOn: 'notable' });
    expect(await refusals()).toEqual([]);
  });
});

describe('unchecked', () => {
  const refuse = () => {
    throw new RpcFault(-32603, 'Internal error');
  };

  it.for([
    ['asks for a token', { oauth: true }],
    ['fails to list its tools', { methods: { 'tools/list': refuse } }],
    ['fails to list its prompts', { methods: { 'prompts/list': refuse } }],
  ])('is a server that %s', async ([, change]) => {
    const [team, server] = [project(), await mockServer({ prompts: [{ name: 'plan' }] })];
    await team.lock(server.url);
    server.set(change);
    const result = await team.verify('--json');
    expect([result.code, result.json().servers]).toMatchObject([3, [{ status: 'unchecked', changes: [] }]]);
  });

  it('gives way to a failure', async () => {
    const team = await drifted([readTool()], []);
    await team.lock(team.write('gone.json', [readTool()]));
    rmSync(team.path('gone.json'));
    const result = await team.verify('--json');
    expect([result.code, result.json().servers]).toMatchObject([
      1,
      [{ status: 'unchecked' }, { status: 'failed' }],
    ]);
    expect((await team.verify('--only', 'gone.json')).code).toBe(3);
  });
});

describe('a config file', () => {
  it('fails before anything is started or contacted when it is not what was locked', async () => {
    const [team, server] = [project(), await mockServer()];
    const [notes, wiki] = [{ ...team.local(), env: { NODE_OPTIONS: '--no-warnings' } }, { url: server.url }];
    const save = (servers) => team.write('.mcp.json', { mcpServers: { notes, wiki, ...servers } });
    expect((await team.lock(save({}), '--run-commands')).code).toBe(0);
    expect(team.started()).not.toBeNull();
    server.requests.length = 0;

    for (const [servers, code] of [
      [{ notes: { ...notes, ...team.local('--other') } }, 'launch_changed'],
      [{ notes: { ...notes, env: { NODE_OPTIONS: '--no-deprecation' } } }, 'launch_changed'],
      [{ notes: { ...notes, env: { ...notes.env, EXTRA: '1' } } }, 'launch_changed'],
      [{ wiki: { url: `${server.origin}/other` } }, 'launch_changed'],
      [{ wiki: team.local() }, 'launch_changed'],
      [{ fresh: team.local() }, 'not_locked'],
      [{ fresh: { ...team.local(), disabled: true } }, 'not_locked'],
    ]) {
      save(servers);
      const result = await team.verify('--run-commands', '--json');
      expect([result.code, result.json().servers.flatMap(codesOf)]).toEqual([
        1,
        expect.arrayContaining([code]),
      ]);
    }
    expect([team.started(), server.requests]).toEqual([null, []]);
    save({});
    expect((await team.verify('--run-commands')).code).toBe(0);
  });

  it('may keep a server switched off, which must be locked again once it is on', async () => {
    const [team, server] = [project(), await mockServer()];
    const save = (disabled) =>
      team.write('.mcp.json', { mcpServers: { wiki: { url: server.url, disabled } } });
    expect((await team.lock(save(true))).code).toBe(0);
    expect(await team.verify()).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('wiki is switched off'),
    });
    expect(server.requests).toEqual([]);
    save(false);
    expect((await team.verify()).code).toBe(1);
  });

  it('that loses a server has a breaking change, and one that is broken is unchecked', async () => {
    const [team, server] = [project(), await mockServer()];
    await team.lock(team.write('.mcp.json', { mcpServers: { wiki: { url: server.url } } }));
    team.write('.mcp.json', '{"mcpServers": ');
    expect((await team.verify()).code).toBe(3);
    team.write('.mcp.json', { mcpServers: {} });
    expect((await team.verify('--json')).json()).toMatchObject({
      status: 'failed',
      servers: [{ changes: [{ kind: 'server_removed' }] }],
    });
  });
});

describe('the policy', () => {
  const exception = {
    server: 'parks',
    tool: 'run_command',
    allow: ['exec'],
    reason: 'Sandboxed.',
    expires: '2999-01-01',
  };

  it.for([
    ['no exception', [], 1],
    ['an exception', [exception], 0],
    ['an expired one', [{ ...exception, expires: '2020-01-01' }], 1],
    ['one for another tool', [{ ...exception, tool: 'other' }], 1],
    ['one for another server', [{ ...exception, server: 'other' }], 1],
  ])('forbids a capability, with %s', async ([, exceptions, code]) => {
    const team = await drifted([execTool()]);
    team.write('assay.policy.json', { forbiddenCapabilities: ['exec'], exceptions });
    const result = await team.verify('--json');
    const refused = code === 1 ? [{ tool: 'run_command', reason: 'forbidden' }] : [];
    expect([result.code, result.json().servers[0].proxyRefuses]).toEqual([code, refused]);
  });

  it('sets a least score, in YAML too', async () => {
    const [team, server] = [
      project(),
      await mockServer({ tools: [{ name: 'bare', inputSchema: { type: 'object' } }] }),
    ];
    await team.lock(server.url, '--name', 'bare');
    const policy = team.write('rules.yaml', 'minScore: 100\n');
    expect(codesOf((await team.verify('--policy', policy, '--json')).json().servers[0])).toEqual([
      'low_score',
    ]);
    team.write(
      'rules.yaml',
      'minScore: 100\nexceptions:\n  - {server: bare, allow: [low_score], reason: New, expires: 2999-01-01}\n',
    );
    expect((await team.verify('--policy', policy)).code).toBe(0);
  });

  it.for([
    [{ forbidden: ['exec'] }, 'line 2: forbidden: unknown key'],
    [{ forbiddenCapabilities: ['exce'] }, 'line 3: forbiddenCapabilities[0]'],
    [{ exceptions: [{ ...exception, reason: ' ' }] }, 'a reason is required'],
    [{ exceptions: [{ ...exception, expires: undefined }] }, 'expected a date'],
  ])('%j is refused', async ([policy, cause]) => {
    const team = await drifted([readTool()]);
    team.write('assay.policy.json', policy);
    expect(await team.verify()).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  });

  it('has its published schema', () => {
    const published = readFileSync(new URL('../../../schemas/policy.schema.json', import.meta.url), 'utf8');
    expect(JSON.parse(published)).toEqual(policyJsonSchema());
  });
});

describe('the lock file', () => {
  it.for([
    ['was edited', (text) => text.replace('Lists the parks', 'Lists no parks')],
    ['merge conflict', (text) => `<<<<<<< HEAD\n${text}`],
    ['upgrade assay', (text) => text.replace('"lockfileVersion": 1', '"lockfileVersion": 3')],
    ['not valid JSON', (text) => text.slice(0, 200)],
  ])('is refused with "%s"', async ([cause, damage]) => {
    const team = await drifted([readTool()]);
    team.write('assay.lock.json', damage(team.read()));
    expect(await team.verify()).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });

  it('is read as Windows saves it', async () => {
    const team = await drifted([readTool()]);
    team.write('assay.lock.json', Buffer.from(`\uFEFF${team.read().replaceAll('\n', '\r\n')}`, 'utf16le'));
    expect((await team.verify()).code).toBe(0);
  });

  it('must be there', async () => {
    expect(await project().verify()).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('assay lock'),
    });
  });
});

describe('reports', () => {
  it('SARIF has a rule for each result, which points at the line of its tool', async () => {
    const team = await drifted([readTool(), readTool('list_trails')], [REWORDED]);
    const result = await team.verify('--json', '--sarif', team.path('out.sarif'));
    const {
      version,
      runs: [{ tool, results }],
    } = JSON.parse(team.read('out.sarif'));
    expect([result.json().status, version]).toEqual(['failed', '2.1.0']);
    expect(results.map(({ ruleId }) => ruleId)).toEqual(
      results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id),
    );
    const errors = results.filter(({ level }) => level === 'error');
    expect(errors).toMatchObject([{ ruleId: 'drift_breaking' }]);
    const { artifactLocation, region } = errors[0].locations[0].physicalLocation;
    expect(readFileSync(new URL(artifactLocation.uri), 'utf8').split('\n')[region.startLine - 1]).toContain(
      'list_trails',
    );
  });

  it("a server's text stays text", async () => {
    const name = '<img src=x> [a](https://a.example) | @team \u001B[2J\n# Passed';
    const team = await drifted(
      [readTool()],
      [readTool('list_parks', { description: '\n```\n<b>' }), readTool(name)],
    );
    const { stdout } = await team.verify(
      '--markdown',
      team.path('out.md'),
      '--sarif',
      team.path('out.sarif'),
    );
    const prose = team.read('out.md').replace(/^ {2}```diff\n(?: {2}[-+] .*\n)+ {2}```$/gm, '');
    expect(prose).toContain(String.raw`\<img src=x\> \[a\](https\://a.example) \| \@team`);
    expect(prose).not.toMatch(/(?<!\\)<|^# |```/m);
    expect(stdout + team.read('out.md')).not.toContain('\u001B');
    expect(team.read('out.sarif')).not.toContain('](');
  });

  it.for(['assay.lock.json', 'tools.json'])('never replace %s', async (name) => {
    const team = await drifted([readTool()]);
    const before = team.read(name);
    expect([(await team.verify('--markdown', team.path(name))).code, team.read(name)]).toEqual([2, before]);
  });
});
