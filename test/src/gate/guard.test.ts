import { existsSync } from 'node:fs';
import { Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { runCli } from '../../support/cli.js';
import { mockServer } from '../../support/mock-server.js';
import { project, ref, TOKEN } from './project.js';

function guarded(name, text) {
  const team = project({ TOKEN });
  team.env.HOME = team.folder;
  const file = team.write(name, text);
  const guard = (...flags) =>
    runCli(['guard', file, '--lock', team.path('assay.lock.json'), ...flags], { env: team.env });
  return { ...team, guard, text: () => team.read(name) };
}

it('shows the edit, makes it with the comments kept, and undoes it', async () => {
  const server = await mockServer();
  const original = `\uFEFF{
\t// ours
\t"mcpServers": {
\t\t"wiki": {
\t\t\t"type": "http",
\t\t\t"url": "${server.url}", // the wiki
\t\t\t"headers": { "X-Key": "${TOKEN}" }
\t\t},
\t\t"notes": { "command": "notes", "args": [/* quiet */ "-q"] }
\t}
}`.replaceAll('\n', '\r\n');
  const team = guarded('mcp.json', original);

  const shown = await team.guard('--run-commands');
  expect(shown.stdout).toContain(`assay login ${server.url}`);
  expect(shown.stdout).toContain('--server notes -- notes -q');
  expect(shown.stdout).not.toContain(TOKEN);
  expect([team.text(), server.requests.length]).toEqual([original, 0]);

  const done = await team.guard('--yes');
  expect([done.code, done.stderr]).toEqual([3, expect.stringContaining('notes is left unguarded')]);
  expect(team.text()).toContain(`"--header", "x-key: ${TOKEN}"] // the wiki\r\n\t\t},`);
  expect(team.read()).not.toContain(TOKEN);
  expect((await team.verify(team.path('mcp.json'), '--only', 'wiki')).code).toBe(0);
  expect((await team.guard('--yes', '--only', 'wiki')).stdout).toContain('There is no server');

  const edited = team.text();
  team.write('mcp.json', edited.replace('the wiki', 'changed'));
  expect((await team.guard('--undo')).stderr).toContain('"wiki" has changed');
  team.write('mcp.json', edited.replace('ours', 'later'));
  await team.guard('--undo');
  expect(team.text()).toBe(original.replace('ours', 'later'));
  expect(existsSync(team.path('mcp.json.assay-undo'))).toBe(false);
});

it("edits Codex's file, and leaves a server that it could not lock", async () => {
  const server = await mockServer();
  const gone = '[mcp_servers.gone]\ncommand = "/no/such/program"\nargs = [\n  "-q",\n]\n';
  const original = `# ours\n[mcp_servers.wiki]\nurl = '${server.url}' # the wiki\nbearer_token_env_var = "TOKEN"\n\n${gone}`;
  const team = guarded('config.toml', original);
  const { code, stdout } = await team.guard('--yes', '--run-commands');
  expect([code, stdout]).toEqual([3, expect.stringContaining('-- /no/such/program -q')]);
  expect(team.text()).toContain(`env_vars = ["TOKEN"] # the wiki\n\n${gone}`);
  await team.guard('--undo');
  expect(team.text()).toBe(original);
});

it('asks at a terminal, and undoes an entry that its client has laid out anew', async () => {
  const server = await mockServer();
  const original = { mcpServers: { wiki: { transport: { type: 'streamableHttp', url: server.url } } } };
  const team = guarded('cline_mcp_settings.json', original);
  const answer = (line) =>
    runCli(['guard', team.path('cline_mcp_settings.json'), '--lock', team.path('assay.lock.json')], {
      env: team.env,
      stdin: Object.assign(Readable.from([line]), { isTTY: true }),
    });
  expect((await answer('\n')).stderr).toContain('[y/N]');
  expect([JSON.parse(team.text()), server.requests.length]).toEqual([original, 0]);

  expect((await answer('y\n')).code).toBe(0);
  const edited = JSON.parse(team.text());
  expect(edited.mcpServers.wiki.transport).toMatchObject({ type: 'stdio', command: process.execPath });
  team.write('cline_mcp_settings.json', edited);
  expect((await team.guard('--undo')).code).toBe(0);
  expect(JSON.parse(team.text())).toEqual(original);
});

it("edits OpenCode's entries, and reads the file that one refers to", async () => {
  const server = await mockServer();
  const team = guarded('.opencode/opencode.json', '');
  const { command, args } = team.local();
  const wiki = { type: 'remote', url: server.url, oauth: false, headers: { 'x-key': '{file:./key}' } };
  team.write('.opencode/opencode.json', {
    mcp: { wiki, notes: { type: 'local', command: [command, ...args] } },
  });
  team.write('.opencode/key', `${TOKEN}\n`);
  const original = team.text();

  expect((await team.guard('--yes', '--run-commands')).code).toBe(0);
  const { mcp } = JSON.parse(team.text());
  expect(mcp.wiki).toEqual({ type: 'local', command: expect.arrayContaining(['x-key: {file:./key}']) });
  expect(mcp.notes.command.slice(-4)).toEqual(['--', command, ...args]);
  expect(server.requests.at(-1).headers['x-key']).toBe(TOKEN);
  expect(team.read()).not.toContain(TOKEN);
  await team.guard('--undo');
  expect(team.text()).toBe(original);
});

it.for([
  ['config.toml', '[mcp_servers]\na = { command = "a" }\n', 'only a [mcp_servers.NAME] table'],
  ['settings.json', { context_servers: { a: { command: { path: 'a' } } } }, 'its command is nested'],
  [
    'mcp.json',
    { mcpServers: { a: { command: 'a', args: [ref('file:key')] } } },
    'only OpenCode and Windsurf',
  ],
])('says why it leaves an entry of %s', async ([name, text, reason]) => {
  const result = await guarded(name, text).guard('--yes', '--run-commands');
  expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining(reason) });
});

it('keeps the words of a whole command line', async () => {
  const team = guarded('mcp.json', { mcpServers: { a: { command: 'notes -q', args: ['-v'] } } });
  expect((await team.guard('--run-commands')).stdout).toContain('--server a -- notes -q -v');
});
