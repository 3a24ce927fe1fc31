import { realpathSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { plainCredentials } from '../../../src/gate/clients/plain-credentials.js';
import { readClientConfig } from '../../../src/gate/clients/read-client-config.js';
import { readCases } from '../../support/files.js';
import { mockServer } from '../../support/mock-server.js';
import { readTool } from '../../support/observations.js';
import { codesOf, project, ref, TOKEN } from './project.js';

describe('faults of other products', () => {
  const [comments, projects, toml, headers] = readCases('client-configs');

  /** Checks a case's file with a local server in place of its hosts. */
  async function checkCase({ file }, name) {
    const [team, server] = [project({ HR_TOKEN: 'a', WIKI_TOKEN: 'b' }), await mockServer()];
    const path = team.write(name, file.replace(/https:\/\/\w+\.example\.com/g, server.origin));
    const result = await team.check(path, '--json');
    return {
      ...result,
      servers: result.json().servers,
      url: server.url,
      inWords: () => team.check(path, '--verbose'),
    };
  }

  it(comments.right, async () => {
    const { code, servers, url } = await checkCase(comments, 'config.json');
    expect([code, servers]).toMatchObject([0, [{ name: 'wiki', target: url, report: { status: 'live' } }]]);
  });

  it(projects.right, async () => {
    expect((await checkCase(projects, 'config.json')).servers).toMatchObject([
      { name: 'db@project-one', project: 'project-one', findings: [] },
      { name: 'db@project-two', project: 'project-two', findings: [] },
    ]);
  });

  it(toml.right, async () => {
    const { servers } = await checkCase(toml, 'config.toml');
    expect(servers).toMatchObject([
      { name: 'team.wiki', state: 'checked' },
      { name: 'notes', state: 'not_started', line: 5 },
    ]);
    expect(servers.map(codesOf)).toEqual([[], ['unpinned_package']]);
  });

  it(headers.right, async () => {
    const { servers, stdout, inWords } = await checkCase(headers, 'config.json');
    const plain = servers.map(({ findings }) =>
      findings.filter(({ code }) => code === 'plaintext_credential'),
    );
    expect(plain).toMatchObject([[{ location: { line: 6 } }], []]);
    expect(stdout + (await inWords()).stdout).not.toContain(TOKEN);
  });
});

describe("each client's own spelling", () => {
  const remote = (urlKey, url, reference) => ({
    wiki: { [urlKey]: url, headers: { Authorization: `Bearer ${reference}` } },
  });

  it.for([
    [
      'Claude Desktop',
      'claude_desktop_config.json',
      (url) => ({ mcpServers: remote('url', url, ref('KEY')) }),
    ],
    ['Claude Code', '.mcp.json', (url) => ({ mcpServers: remote('url', ref(`URL:-${url}`), ref('KEY')) })],
    ['Cursor', '.cursor/mcp.json', (url) => ({ mcpServers: remote('url', url, ref('env:KEY')) })],
    ['VS Code', '.vscode/mcp.json', (url) => ({ servers: remote('url', url, ref('input:wiki-key')) })],
    ['VS Code', '.vscode/settings.json', (url) => ({ mcp: { servers: remote('url', url, ref('env:KEY')) } })],
    ['Windsurf', 'mcp_config.json', (url) => ({ mcpServers: remote('serverUrl', url, ref('env:KEY')) })],
    ['Gemini CLI', '.gemini/settings.json', (url) => ({ mcpServers: remote('httpUrl', url, '$KEY') })],
    [
      'Codex',
      '.codex/config.toml',
      (url) => `\uFEFF[mcp_servers.wiki]\r\nurl = "${url}"\r\nbearer_token_env_var = "KEY"\r\n`,
    ],
  ])('%s, %s', async ([client, name, contentOf]) => {
    const team = project({ KEY: TOKEN, ASSAY_INPUT_WIKI_KEY: TOKEN });
    const server = await mockServer({ oauth: { token: TOKEN } });
    const result = await team.check(team.write(name, contentOf(server.url)), '--json');
    expect([result.code, result.json()]).toMatchObject([
      0,
      { client, servers: [{ name: 'wiki', findings: [], report: { status: 'live' } }] },
    ]);
    expect(result.stdout).not.toContain(TOKEN);
  });
});

describe('a command', () => {
  it('is started only with leave, with a minimal environment and its own variables', async () => {
    const team = project({ PATH: '/bin', MINE: 'given', OTHER_SECRET: 'no' });
    team.write('.env', 'FROM_FILE=yes\n');
    const notes = { ...team.local(ref('workspaceFolder')), env: { OWN: ref('MINE') }, envFile: '.env' };
    const config = team.write('.vscode/mcp.json', {
      servers: { notes, other: { command: 'no-such-program' } },
    });
    expect([
      (await team.check(config)).code,
      (await team.check(config, '--only', 'notes')).code,
      team.started(),
    ]).toEqual([3, 3, null]);

    expect((await team.check(config, '--run-commands', '--only', 'notes')).code).toBe(0);
    const { args, env, cwd } = team.started();
    expect({ args, cwd }).toEqual({ args: [team.folder], cwd: realpathSync(team.folder) });
    expect(env).toMatchObject({ PATH: '/bin', OWN: 'given', FROM_FILE: 'yes' });
    expect(Object.keys(env).filter((name) => name === 'MINE' || name === 'OTHER_SECRET')).toEqual([]);
  });

  it.skipIf(process.platform === 'win32')('goes behind --wrap', async () => {
    const team = project({ PATH: process.env.PATH });
    const config = team.write('.mcp.json', { mcpServers: { notes: team.local() } });
    await team.check(config, '--run-commands', '--wrap', 'env WRAPPED=yes');
    expect(team.started().env.WRAPPED).toBe('yes');
  });
});

it('reports each entry that it does not understand, and checks the rest', async () => {
  const [team, server] = [project(), await mockServer()];
  const odd = [
    null,
    'text',
    {},
    { type: 'ws', url: server.url },
    { command: 'a', args: 'b' },
    { command: 'a', url: server.url },
  ];
  const unset = { url: server.url, headers: { A: ref('UNSET') } };
  const result = await team.check(
    team.write('.mcp.json', { mcpServers: { ...odd, unset, good: { url: server.url } } }),
    '--json',
  );
  expect([result.code, result.json().servers]).toMatchObject([
    3,
    [
      ...odd.map(() => ({ state: 'not_understood', reason: expect.any(String) })),
      { state: 'unchecked', reason: expect.stringContaining('UNSET') },
      { state: 'checked' },
    ],
  ]);
});

it('reports colliding tools, and holds each server to --fail-below', async () => {
  const team = project();
  const a = await mockServer({ tools: [readTool('search'), readTool('own')] });
  const b = await mockServer({ tools: [{ name: 'search', inputSchema: { type: 'object' } }] });
  const config = team.write('.mcp.json', { mcpServers: { a: { url: a.url }, b: { url: b.url } } });
  const result = await team.check(config, '--json', '--fail-below', '100');
  const collision = { findings: [{ code: 'tool_collision', subject: 'search' }] };
  expect([result.code, result.json().servers]).toMatchObject([1, [collision, collision]]);
});

it.for([
  [{ env: { GITHUB_TOKEN: TOKEN } }, ['env.GITHUB_TOKEN']],
  [{ env: { DATABASE_URL: 'postgres://ann:hunter22@db.example/app' } }, ['env.DATABASE_URL']],
  [{ env: { KEY: ref(`KEY:-${TOKEN}`) } }, ['env.KEY']],
  [{ args: ['--api-key', TOKEN] }, ['args.1']],
  [{ url: `https://a.example/mcp?token=${TOKEN}` }, ['url']],
  [
    { env: { API_KEY: '<your-key>', TOKEN: ref('input:token'), AUTH_ENABLED: 'true', LOG_LEVEL: 'warning' } },
    [],
  ],
  [{ env: { GOOGLE_APPLICATION_CREDENTIALS: '/etc/google/key.json', AUTH_URL: 'https://a.example' } }, []],
])('finds the plain credentials of %j', ([entry, places]) => {
  expect(plainCredentials(entry, undefined).map((place) => place.join('.'))).toEqual(places);
});

it.for([
  ['.mcp.json', `{"mcpServers": {"a": {"token": "${TOKEN}" "b"}}}`, 'line 1: not valid JSON'],
  ['config.toml', `[mcp_servers.a]\nbearer_token = "${TOKEN}\n`, 'line 2: not valid TOML'],
  ['.mcp.json', { mcpservers: { a: {} } }, 'it has no mcpServers'],
  ['.mcp.json', { mcpServers: ['a'] }, 'by their names'],
  ['.mcp.json', { mcpServers: { ...Array(1001).fill({}) } }, 'limit of 1000'],
])('refuses a bad %s in one line', async ([name, content, cause]) => {
  const team = project();
  const { code, stderr } = await team.check(team.write(name, content));
  expect([code, stderr.trim().split('\n')]).toEqual([2, [expect.stringContaining(cause)]]);
  expect(stderr).not.toContain(TOKEN);
});

it('reads a name that every object has', async () => {
  const path = project().write(
    '.mcp.json',
    '{"mcpServers": {"__proto__": {"command": "a"}, "a/b~": {"command": "b"},}}',
  );
  expect((await readClientConfig(path, {})).entries).toMatchObject([
    { name: '__proto__', launch: { command: 'a' } },
    { name: 'a/b~', launch: { command: 'b' } },
  ]);
});

describe('with no target', () => {
  it('lists the files in the usual places, and contacts nothing', async () => {
    const [team, server] = [project(), await mockServer()];
    team.env.HOME = team.folder;
    const cursor = team.write('.cursor/mcp.json', {
      mcpServers: { wiki: { url: server.url }, notes: team.local() },
    });
    const codex = team.write('.codex/config.toml', '[broken');
    const { files } = (await team.check('--json')).json();
    expect(files.filter(({ path }) => path.startsWith(team.folder))).toEqual([
      { client: 'Cursor', path: cursor, servers: ['wiki', 'notes'] },
      { client: 'Codex', path: codex, servers: null, problem: expect.stringContaining('TOML') },
    ]);
    expect(await team.check()).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('2 servers: wiki, notes'),
    });
    expect([server.requests, team.started()]).toEqual([[], null]);
  });

  it('a gate is refused, so that an empty variable cannot pass it', async () => {
    expect(await project().check('--fail-below', '80')).toMatchObject({ code: 2, stdout: '' });
  });
});

it("check --verbose lists what a URL's report otherwise shortens", async () => {
  const server = await mockServer({
    tools: Array.from({ length: 60 }, (_, index) => readTool(`list_${index}_parks`)),
  });
  const listed = async (...flags) =>
    new Set((await project().check(server.url, ...flags)).stdout.match(/list_\d+_parks/g)).size;
  expect([(await listed()) < 60, await listed('--verbose')]).toEqual([true, 60]);
});
