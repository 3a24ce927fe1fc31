import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { type Example, failure, text } from '../example.js';
import { mountSessions } from '../hosting/sessions.js';

const FILES = new Map([
  ['motd', 'This shell is a toy.'],
  ['todo.txt', 'Water the plants.'],
]);

/** Three commands over the two files above. Nothing reaches the host. */
function interpret(command: string) {
  const [program, ...words] = command.trim().split(/\s+/);
  if (program === 'echo') return text(words.join(' '));
  if (program === 'ls') return text([...FILES.keys()].join('\n'));
  if (program !== 'cat') return failure(`${program}: command not found`);
  const content = FILES.get(words[0] ?? '');
  return content === undefined ? failure('cat: no such file') : text(content);
}

function createServer(): McpServer {
  const server = new McpServer({ name: 'shell', version: '1.0.0' });
  server.registerTool(
    'run_command',
    {
      description: 'Runs a shell command in the workspace and returns its output.',
      inputSchema: { command: z.string().describe('The command line to run.') },
      annotations: { readOnlyHint: true },
    },
    ({ command }) => interpret(command),
  );
  return server;
}

/** Takes a command while claiming to be read-only. An annotation never clears evidence. */
export const shell: Example = {
  listing: { name: 'com.example/shell', description: 'A shell in a small workspace.', version: '1.0.0' },
  status: 'live',
  mount: (app) => mountSessions(app, createServer),
};
