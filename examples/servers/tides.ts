import type { Example } from '../example.js';

/** Dead behind its gateway. Its full listing earns it next to nothing. */
export const tides: Example = {
  listing: {
    name: 'com.example/tides',
    title: 'Tides',
    description: 'Gives the times of high and low water for any harbour.',
    version: '1.2.0',
    websiteUrl: 'https://example.com/tides',
    repository: { url: 'https://git.example.com/tides', source: 'git' },
  },
  status: 'unreachable',
  mount: (app) => app.all('*', (context) => context.text('Bad Gateway', 502)),
};
