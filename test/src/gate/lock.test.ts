import { existsSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { toolDigest } from '../../../scoring/digest.js';
import { findLockedServer, readLockFile } from '../../../src/gate/index.js';
import { DEFAULT_TOOLS, mockServer } from '../../support/mock-server.js';
import { execTool, readTool } from '../../support/observations.js';
import {
  SDK_TOOLS,
  startEverything,
  startLegacySdkServer,
  startModernSdkServer,
  stdioTarget,
} from '../../support/sdk-servers.js';
import { codesOf, project } from './project.js';

const namesOf = (items) => items.map(({ name }) => name);

describe('what is recorded', () => {
  it('is each definition, prompt and the instructions, with digests and capabilities', async () => {
    const team = project();
    const prompts = [{ name: 'plan' }];
    const server = await mockServer({ tools: [execTool(), readTool()], prompts, instructions: 'Ask first.' });
    expect((await team.lock(server.url, '--name', 'parks')).code).toBe(0);
    expect(team.locked().servers).toMatchObject([
      {
        name: 'parks',
        launch: { kind: 'http', url: server.url },
        capabilities: ['exec'],
        instructions: { text: 'Ask first.' },
        tools: [
          { digest: toolDigest(readTool()), effect: 'read', definition: readTool() },
          { capabilities: ['exec'], definition: execTool() },
        ],
        prompts: [{ definition: prompts[0] }],
      },
    ]);
    expect(server.toolCalls().filter(({ name }) => ['run_command', 'list_parks'].includes(name))).toEqual([]);
    const lock = await readLockFile(team.path('assay.lock.json'));
    expect(findLockedServer(lock, { kind: 'http', url: `${server.url}/` })?.name).toBe('parks');
  });

  it('has the same bytes whatever the order of tools and keys', async () => {
    const team = project();
    const server = await mockServer();
    await team.lock(server.url);
    const first = team.read();
    server.set({
      tools: DEFAULT_TOOLS.map((tool) => Object.fromEntries(Object.entries(tool).reverse())).reverse(),
    });
    expect((await team.lock(server.url, '--json')).json()).toMatchObject({
      written: false,
      servers: [{ status: 'unchanged' }],
    });
    expect(team.read()).toBe(first);
  });

  it('spells out characters that a reviewer could not see', async () => {
    const team = project();
    await team.lock(team.write('tools.json', [readTool('list', { description: 'a\u202Eb\u{E0041}' })]));
    expect(team.read()).toContain(String.raw`a\u202eb\udb40\udc41`);
    expect((await team.verify()).code).toBe(0);
  });

  it('is the command and package of a local server, without starting it unasked', async () => {
    const team = project();
    const config = team.write('.mcp.json', {
      mcpServers: {
        loose: { command: 'npx', args: ['-y', '@example/notes'] },
        pinned: { command: 'uvx', args: ['notes==1.2.0'] },
        own: team.local(),
      },
    });
    const result = await team.lock(config, '--json');
    expect([result.code, result.json().servers.map(codesOf)]).toEqual([3, [['unpinned_package'], [], []]]);
    expect(team.locked().unread.map((entry) => entry.package)).toEqual([
      { ecosystem: 'npm', name: '@example/notes', version: null, pinned: false },
      undefined,
      { ecosystem: 'pypi', name: 'notes', version: '1.2.0', pinned: true },
    ]);
    expect(team.started()).toBeNull();
  });

  it('is never replaced by a server that could not be read', async () => {
    const team = project();
    const server = await mockServer();
    await team.lock(server.url);
    const before = team.read();
    server.set({ oauth: true });
    expect([(await team.lock(server.url)).code, team.read()]).toEqual([3, before]);

    const fresh = project();
    expect([(await fresh.lock(server.url)).code, existsSync(fresh.path('assay.lock.json'))]).toEqual([
      3,
      false,
    ]);
  });
});

describe('official-SDK servers', () => {
  it.for([
    ['SDK 2', startModernSdkServer, SDK_TOOLS],
    ['SDK 1 over SSE', () => startLegacySdkServer({ transport: 'sse' }), SDK_TOOLS],
    ['server-everything', startEverything, ['echo', 'get-sum']],
  ])('%s is locked and verified', async ([, start, tools]) => {
    const [team, server] = [project(), await start()];
    onTestFinished(server.close);
    expect((await team.lock(server.url)).code).toBe(0);
    expect(namesOf(team.locked().servers[0].tools)).toEqual(expect.arrayContaining(tools));
    const result = await team.verify('--fail-on', 'cosmetic', '--json');
    expect([result.code, result.json().level]).toEqual([0, 'none']);
  });

  it('a typed command is started at once, and from the lock file only with leave', async () => {
    const team = project();
    const { command, args } = stdioTarget('legacy');
    expect((await team.lock('--name', 'sdk', '--', command, ...args)).code).toBe(0);
    expect(await team.verify()).toMatchObject({ code: 3, stdout: expect.stringContaining('--run-commands') });
    expect((await team.verify('--run-commands', '--json')).json()).toMatchObject({
      status: 'passed',
      servers: [{ name: 'sdk', compared: { tools: 2, prompts: 1 } }],
    });
  });
});

describe('--accept', () => {
  const changesOf = async (team) =>
    (await team.verify('--json'))
      .json()
      .servers.map(({ changes }) => [...new Set(changes.map(({ tool, subject }) => tool || subject))].sort());

  it('takes one tool, the instructions or one server, and nothing else', async () => {
    const team = project();
    const save = (name, tools, instructions) => team.write(name, { tools, instructions });
    for (const name of ['a/b', 'c'])
      await team.lock(save(`${name}.json`, [readTool('x/y'), readTool('z')], 'One.'), '--name', name);
    for (const name of ['a/b', 'c']) save(`${name}.json`, [execTool('x/y')], 'Two.');
    const all = ['instructions', 'x/y', 'z'];

    expect((await team.lock('--accept', 'a/b/x/y')).stdout).toMatch(/gained +exec/);
    expect(await changesOf(team)).toEqual([['instructions', 'z'], all]);
    await team.lock('--accept', 'a/b/z', '--accept', 'a/b/instructions');
    expect(await changesOf(team)).toEqual([[], all]);
    await team.lock('--accept', 'c');
    expect(await changesOf(team)).toEqual([[], []]);
  });

  it("takes a config file's new server, and a changed URL only whole", async () => {
    const team = project();
    const [one, two] = [await mockServer(), await mockServer()];
    await team.lock(team.write('.mcp.json', { mcpServers: { a: { url: one.url } } }));
    team.write('.mcp.json', { mcpServers: { a: { url: two.url }, b: { url: one.url } } });
    expect(await team.lock('--accept', 'a/get_forecast')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('whole'),
    });
    await team.lock('--accept', 'a');
    expect((await team.verify()).code).toBe(1);
    await team.lock('--accept', 'b');
    expect((await team.verify()).code).toBe(0);
  });
});

it('--remove takes one server out', async () => {
  const team = project();
  for (const name of ['a', 'b']) await team.lock(team.write(`${name}.json`, [readTool()]));
  await team.lock('--remove', 'a.json');
  expect(namesOf(team.locked().servers)).toEqual(['b.json']);
});

it.for([
  [[], 'nothing to lock'],
  [['example.com/mcp'], 'is not a URL'],
  [['missing.json'], 'no such file'],
  [['-'], 'standard input'],
  [['a.json', 'b.json'], 'one target'],
  [['--accept', 'nobody'], 'names no server'],
  [['--accept', 'tools.json/nothing'], 'no tool named'],
  [['--remove', 'nobody'], 'no server or config file'],
  [['TOOLS', '--header', 'A: b'], 'no server here has a URL'],
  [['TOOLS', '--only', 'a'], '--only'],
  [['TOOLS', '--name', ' '], '--name is empty'],
])('lock %j is refused in one line, and changes nothing', async ([args, cause]) => {
  const team = project();
  const tools = team.write('tools.json', [readTool()]);
  await team.lock(tools);
  const before = team.read();
  const { code, stderr } = await team.lock(...args.map((arg) => (arg === 'TOOLS' ? tools : arg)));
  expect([code, stderr.trim().split('\n'), team.read()]).toEqual([
    2,
    [expect.stringContaining(cause)],
    before,
  ]);
});

it('does not overwrite a file that is no lock file', async () => {
  const team = project();
  team.write('assay.lock.json', '{"name": "mine"}');
  expect((await team.lock(team.write('tools.json', [readTool()]))).code).toBe(2);
  expect(team.read()).toBe('{"name": "mine"}');
});

describe('commands that run at once', () => {
  it('each keep their entry', async () => {
    const team = project();
    const names = ['a.json', 'b.json', 'c.json', 'd.json'];
    const results = await Promise.all(names.map((name) => team.lock(team.write(name, [readTool()]))));
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
    expect(namesOf(team.locked().servers)).toEqual(names);
  });

  it('keep both of two servers that want one name', async () => {
    const team = project();
    const config = { mcpServers: { parks: team.local() } };
    await Promise.all(['a.json', 'b.json'].map((name) => team.lock(team.write(name, config))));
    expect(
      team
        .locked()
        .unread.map(({ source }) => source.path)
        .sort(),
    ).toEqual(['a.json', 'b.json']);
  });

  it('keep each accepted change to one server', async () => {
    const team = project();
    await team.lock(team.write('tools.json', [{ name: 'a' }]));
    team.write('tools.json', [{ name: 'a' }, { name: 'b' }, { name: 'c' }]);
    await Promise.all(['b', 'c'].map((tool) => team.lock('--accept', `tools.json/${tool}`)));
    expect(namesOf(team.locked().servers[0].tools)).toEqual(['a', 'b', 'c']);
  });
});

it('writes a wide and deep definition on one line, and indents the others', async () => {
  const team = project();
  const deep = `{"name":"deep","_meta":${'{"a":'.repeat(100)}[${'0,'.repeat(5000)}0]${'}'.repeat(100)}}`;
  await team.lock(team.write('tools.json', `[${deep}, {"name": "plain"}]`));
  expect(team.read().length).toBeLessThan(deep.length + 2000);
  expect(team.read()).toContain('"definition": {\n            "name": "plain"\n');
  expect((await team.verify()).code).toBe(0);
});

it('keeps the names of tools that need client capabilities right as single tools are accepted', async () => {
  const tools = ['a', 'b', 'c'].map((name) => ({ name, inputSchema: { type: 'object' } }));
  let plain = ['a', 'c'];
  const listTo = ({ _meta }) => ({
    resultType: 'complete',
    tools: tools.filter(
      ({ name }) => _meta['io.modelcontextprotocol/clientCapabilities'].elicitation || plain.includes(name),
    ),
  });
  const [team, server] = [project(), await mockServer({ methods: { 'tools/list': listTo } })];
  const namesAfter = async (...args) => {
    await team.lock(...args);
    return team.locked().servers[0].capableOnlyTools;
  };
  expect(await namesAfter(server.url, '--name', 's')).toEqual(['b']);
  plain = ['a', 'b'];
  expect(await namesAfter('--accept', 's/c')).toEqual(['b', 'c']);
  expect(await namesAfter('--accept', 's/b')).toEqual(['c']);
});
