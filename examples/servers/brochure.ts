import type { Example } from '../example.js';

const PAGE =
  '<!doctype html><html lang="en"><title>Brochure</title><h1>Our MCP server is coming soon</h1></html>';

/** Its listed address is a web page. */
export const brochure: Example = {
  listing: { name: 'com.example/brochure', description: 'Plans journeys by rail.', version: '1.0.0' },
  status: 'not_mcp',
  mount: (app) => app.all('*', (context) => context.html(PAGE)),
};
