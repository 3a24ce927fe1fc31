import type { Example } from '../example.js';

/** Each customer has an address of their own, and a run guesses none. */
export const wiki: Example = {
  listing: {
    name: 'com.example/wiki',
    description: "Searches your team's wiki.",
    version: '1.1.0',
    remotes: [
      {
        type: 'streamable-http',
        url: 'https://{team}.example.com/mcp',
        variables: { team: { description: "Your team's short name.", isRequired: true } },
      },
    ],
  },
  status: 'not_probed',
};
