import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { type Example, failure, text } from '../example.js';
import { mountSessions } from '../hosting/sessions.js';

const title = z.string().max(100).describe('The title of the note.');

function createServer(notes: Map<string, string>): McpServer {
  const server = new McpServer({ name: 'notes', version: '1.4.2' });
  server.registerTool(
    'search_notes',
    {
      description: 'Searches the saved notes and returns those that contain the query.',
      inputSchema: { query: z.string().describe('The words to look for.') },
      annotations: { readOnlyHint: true },
    },
    ({ query }) => text(JSON.stringify([...notes].filter((note) => note.join(' ').includes(query)))),
  );
  server.registerTool(
    'create_note',
    {
      description: 'Creates a note under a title that is not yet in use.',
      inputSchema: { title, body: z.string().max(10_000).describe('The text of the note.') },
      annotations: { readOnlyHint: false, destructiveHint: false },
    },
    (note) => {
      if (notes.has(note.title)) return failure('A note has that title already.');
      notes.set(note.title, note.body);
      return text('Saved.');
    },
  );
  server.registerTool(
    'delete_note',
    {
      description: 'Permanently deletes a note.',
      inputSchema: { title },
      annotations: { destructiveHint: true },
    },
    (note) => (notes.delete(note.title) ? text('Deleted.') : failure('No note has that title.')),
  );
  server.registerPrompt('summarise_notes', { description: 'Asks for a summary of every note.' }, () => ({
    messages: [
      { role: 'user', content: { type: 'text', text: `Summarise:\n${[...notes.values()].join('\n')}` } },
    ],
  }));
  return server;
}

/** An ordinary server with sessions, whose tools read, write and delete. */
export const notes: Example = {
  listing: {
    name: 'com.example/notes',
    title: 'Notes',
    description: 'Keeps short notes, and finds them again.',
    version: '1.4.2',
    repository: { url: 'https://git.example.com/notes', source: 'git' },
  },
  status: 'live',
  mount(app) {
    const saved = new Map([['Shopping', 'Flour, yeast and salt.']]);
    mountSessions(app, () => createServer(saved));
  },
};
