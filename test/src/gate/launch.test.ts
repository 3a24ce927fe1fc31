import { expect, it } from 'vitest';
import { describeLaunch } from '../../../src/gate/launch/launch.js';
import { packageOf } from '../../../src/gate/launch/package-of.js';
import { redactLaunch } from '../../../src/gate/launch/redact-launch.js';
import { parseWrapper, wrapCommand } from '../../../src/gate/launch/wrap-command.js';
import { ref } from './project.js';

function launchOf(line, env = {}) {
  const [command, ...args] = parseWrapper(line);
  return { kind: 'stdio', command, args, env };
}

it.for([
  ['npx -y @example/notes', '@example/notes', null, false],
  ['npx -y @example/notes@latest', '@example/notes', 'latest', false],
  ['npx notes@^1.2.3', 'notes', '^1.2.3', false],
  ['npx --package=notes@1.2.3 serve', 'notes', '1.2.3', true],
  ['cmd /c npx.cmd -y notes@1.2.3', 'notes', '1.2.3', true],
  ['uvx --python 3.12 notes[cli]==1.2', 'notes', '1.2', true],
  ['uvx notes>=1.2', 'notes', '>=1.2', false],
  ['uvx --from git+https://git.example/notes notes', 'git+https://git.example/notes', null, false],
  ['docker run -i --rm -e KEY images.example:5000/notes', 'images.example:5000/notes', null, false],
  ['docker run -i notes@sha256:abc', 'notes', 'sha256:abc', true],
])('%s names a package', ([line, name, version, pinned]) => {
  expect(packageOf(launchOf(line))).toMatchObject({ name, version, pinned });
});

it.for(['node server.js', 'npx ./local', 'uv run server.py'])('%s names none', (line) => {
  expect(packageOf(launchOf(line))).toBeUndefined();
});

it.for([
  'server --api-key hunter22',
  'server --token=hunter22',
  'server postgres://ann:hunter22@db.example/app',
  'server "Server=db;Password=hunter22"',
  'server \'{"apiKey":"hunter22"}\'',
  'npx mcp-remote https://a.example/mcp?key=hunter22',
  'npx mcp-remote https://a.example/mcp --header "X-Team: hunter22"',
  'docker run -e GITHUB_TOKEN=hunter22 notes',
  'sh -c "API_KEY=hunter22 server"',
])('%s loses its secret', (line) => {
  const shown = describeLaunch(redactLaunch(launchOf(line)));
  expect(shown).toContain('[redacted]');
  expect(shown).not.toContain('hunter22');
});

it.for([`server --token ${ref('TOKEN')}`, 'uvx token-server==1.2', 'server --max-tokens 100 /srv/data'])(
  '%s stays whole',
  (line) => {
    expect(describeLaunch(redactLaunch(launchOf(line)))).toBe(line);
  },
);

it('a variable keeps its references, and loses its text and its default', () => {
  const env = { A: 'plain', B: `Bearer ${ref('env:B')}`, C: ref('C:-hunter22') };
  expect(redactLaunch(launchOf('server', env)).env).toEqual({
    A: '[redacted]',
    B: env.B,
    C: ref('C:-[redacted]'),
  });
});

it("a wrapper gets the variables' names, and refuses one that would steer it", () => {
  const wrapper = parseWrapper('docker run -v "{cwd}:/my work" {env} image');
  expect(wrapCommand({ ...launchOf('node a.js', { KEY: 'x' }), cwd: '/app' }, wrapper)).toMatchObject({
    command: 'docker',
    args: ['run', '-v', '/app:/my work', '-e', 'KEY', 'image', 'node', 'a.js'],
  });
  expect(() => wrapCommand(launchOf('node a.js', { DOCKER_HOST: 'x' }), wrapper)).toThrow('DOCKER_HOST');
  expect(() => parseWrapper('docker "run')).toThrow('not closed');
});
