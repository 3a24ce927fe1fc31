import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { type Example, failure, text } from '../example.js';
import { mountStateless } from '../hosting/stateless.js';

const BOOKS = ['Frankenstein', 'Middlemarch', 'Moby-Dick', 'Persuasion'];

function createServer(): McpServer {
  const server = new McpServer({ name: 'library', version: '2.0.0' });
  server.registerTool(
    'search_books',
    {
      description: 'Searches the catalogue by title and returns the books that match.',
      inputSchema: z.object({
        title_words: z.string().describe('Part of a title.'),
        max_results: z.int().min(1).default(10).describe('The most books to return.'),
      }),
    },
    (search) => {
      const found = BOOKS.filter((title) => title.toLowerCase().includes(search.title_words.toLowerCase()));
      const shelved = found.map((title) => ({ shelf: BOOKS.indexOf(title), title }));
      return text(JSON.stringify(shelved.slice(0, search.max_results)));
    },
  );
  server.registerTool(
    'get_book',
    {
      description: 'Returns the title of the book on a shelf.',
      inputSchema: z.object({ shelf: z.int().describe('The number of the shelf.') }),
    },
    ({ shelf }) => (BOOKS[shelf] ? text(BOOKS[shelf]) : failure('That shelf is empty.')),
  );
  return server;
}

const cardTool = (name: string, shape: z.ZodRawShape) => ({
  name,
  inputSchema: z.toJSONSchema(z.object(shape)),
});

const OLD_CARD = {
  serverInfo: { name: 'library', version: '1.0.0' },
  tools: [
    cardTool('search_books', { titleWords: z.string(), maxResults: z.int().optional() }),
    cardTool('get_book', { shelf: z.string() }),
    cardTool('renew_loan', { loanId: z.string() }),
  ],
};

/** Its card was written for version 1 and never touched again. */
export const library: Example = {
  listing: {
    name: 'com.example/library',
    description: "Searches a lending library's catalogue.",
    version: '2.0.0',
  },
  status: 'live',
  mount(app) {
    mountStateless(app, createServer);
    app.get('/.well-known/mcp/server-card.json', (context) => context.json(OLD_CARD));
  },
};
