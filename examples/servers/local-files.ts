import type { Example } from '../example.js';

/** Listed only as a package, of a kind that a run cannot install. */
export const localFiles: Example = {
  listing: {
    name: 'com.example/local-files',
    description: 'Reads files on your own machine.',
    version: '4.0.0',
    packages: [
      {
        registryType: 'nuget',
        identifier: 'Example.LocalFiles',
        version: '4.0.0',
        transport: { type: 'stdio' },
      },
    ],
  },
  status: 'not_probed',
};
