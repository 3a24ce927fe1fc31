import type { Example } from '../example.js';

/** Listed only as a package, which a run never installs or starts. */
export const localFiles: Example = {
  listing: {
    name: 'com.example/local-files',
    description: 'Reads files on your own machine.',
    version: '4.0.0',
    packages: [
      {
        registryType: 'oci',
        identifier: 'images.example.com/local-files:4.0.0',
        transport: { type: 'stdio' },
      },
    ],
  },
  status: 'not_probed',
};
