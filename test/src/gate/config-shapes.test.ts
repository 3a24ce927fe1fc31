import { expect, it } from 'vitest';
import { findClientConfigs } from '../../../src/gate/clients/find-client-configs.js';
import { clientConfigIn } from '../../../src/gate/clients/read-client-config.js';
import { splitCommand } from '../../../src/gate/launch/split-command.js';
import { readCases } from '../../support/files.js';
import { mockServer } from '../../support/mock-server.js';
import { project, ref, TOKEN } from './project.js';

const [bare, openCode, wholeLine, network] = readCases('config-shapes');
const entriesOf = (name, content) =>
  clientConfigIn(typeof content === 'string' ? content : JSON.stringify(content), name, {}).entries;
const notes = { command: 'npx', args: ['-y', '@example/notes-mcp'] };
const wiki = { url: 'https://wiki.example.com/mcp' };

it.for([
  [bare.name, bare.file, [wiki, notes]],
  [openCode.name, openCode.file, [wiki, { ...notes, env: { LOG_LEVEL: 'warn' } }]],
  [wholeLine.name, wholeLine.file, [notes, { command: 'node', args: ['server.mjs', '--quiet'] }]],
  [
    'opencode.json',
    { mcp: { a: { ...wiki, headers: { a: '{env:KEY}' } } } },
    [{ headers: { a: ref('KEY') } }],
  ],
  [
    '.zed/settings.json',
    { context_servers: { notes, wiki, old: { command: { path: 'npx', args: notes.args } } } },
    [notes, wiki, notes],
  ],
  [
    'cline_mcp_settings.json',
    {
      mcpServers: {
        a: { ...wiki, type: 'streamableHttp' },
        b: { transport: notes },
        c: { command: 'other', transport: notes },
      },
    },
    [wiki, notes, null],
  ],
  [
    'config.toml',
    `[mcp_servers.a]\nurl = "${wiki.url}"\nhttp_headers_helper = "./sign"`,
    [{ headersHelper: './sign' }],
  ],
  ['.gemini/settings.json', { mcp: { excluded: [] }, mcpServers: { wiki } }, [wiki]],
])('reads the servers of %s', ([name, content, launches]) => {
  expect(entriesOf(name, content).map(({ launch }) => launch)).toMatchObject(launches);
});

it.for([
  [{ command: ['a', '--api-key', TOKEN] }, 'command.2'],
  [{ command: ['a'], environment: { API_KEY: TOKEN } }, 'environment.API_KEY'],
  [{ command: { path: 'a', env: { API_KEY: TOKEN } } }, 'command.env.API_KEY'],
])('finds the plain credential of %j', ([a, place]) => {
  expect(entriesOf('mcp.json', { mcpServers: { a } })[0].plainCredentials).toMatchObject([{ place }]);
});

it.for([
  ['/usr/bin/node server.js', '/usr/bin/node'],
  ['"/opt/my app/run" --quiet', '/opt/my app/run'],
  ['/opt/my app/run'],
  ['C:\\Program Files\\nodejs\\node.exe'],
  ['cat notes | sh'],
  ['my tools/run'],
])('finds the program in %s', ([command, program = command]) => {
  const team = project();
  team.write('my tools/run', '');
  expect(splitCommand({ kind: 'stdio', command, args: [], env: {} }, team.folder).command).toBe(program);
});

it('finds the files of Windsurf, Gemini CLI, Zed, Cline and OpenCode', async () => {
  const team = project();
  const places = [
    ['Windsurf', '.config/devin/mcp_config.json'],
    ['Gemini CLI', 'moved/.gemini/settings.json'],
    ['Zed', '.config/zed/settings.json'],
    ['Cline', '.cline/data/settings/cline_mcp_settings.json'],
    ['OpenCode', '.config/opencode/opencode.json'],
  ].map(([client, name]) => ({ client, path: team.write(name, {}), servers: [] }));
  const env = { HOME: team.folder, GEMINI_CLI_HOME: team.path('moved') };
  expect(await findClientConfigs(env, team.path('work'))).toEqual(places);
});

it('finds no change in a command line that an older lock holds whole', async () => {
  const team = project();
  await team.lock(team.write('.mcp.json', { mcpServers: { a: { command: 'node a.js', disabled: true } } }));
  const older = JSON.stringify(team.locked()).replace('"node","args":["a.js"]', '"node a.js","args":[]');
  expect(older).toContain('node a.js');
  team.write('assay.lock.json', older);
  expect(await team.verify()).toMatchObject({ code: 0 });
});

it(network.right, async () => {
  const passed = { HTTPS_PROXY: 'http://127.0.0.1:9', SSL_CERT_FILE: '/etc/company.pem' };
  const team = project({ ...passed, HTTP_PROXY: `http://ann:${TOKEN}@127.0.0.1:9` });
  const failing = { command: process.execPath, args: ['-e', 'process.exit(1)'] };
  const config = team.write('.mcp.json', { mcpServers: { notes: team.local(), failing } });
  const { stdout } = await team.check(config, '--run-commands', '--json');
  const { env } = team.started();
  expect([env, env.HTTP_PROXY]).toMatchObject([passed, undefined]);
  expect(stdout).toContain('withheld for holding a password: HTTP_PROXY');
  expect(stdout).not.toContain(TOKEN);
});

it('matches a typed URL with its lock, whichever ends in a slash', async () => {
  const [team, server] = [project(), await mockServer()];
  await team.lock(server.url);
  team.write('assay.lock.json', team.read().replaceAll(server.url, `${server.url}/`));
  const [{ name }] = team.locked().servers;
  const { servers } = (await team.verify(server.url, '--json')).json();
  expect(servers).toMatchObject([{ name, status: 'passed', findings: [] }]);
});
