import { judgeRefusal, type Probe } from './probe.js';

export const brokenJson: Probe = {
  id: 'broken_json',
  mode: 'malformed_request',
  checks: 'A request that is cut short is not accepted.',
  reads: ['broken_json'],
  judge: ({ reply }) => judgeRefusal(reply),
};

export const wrongVersion: Probe = {
  id: 'wrong_version',
  mode: 'malformed_request',
  checks: 'A request that says "jsonrpc": "1.0" is not accepted.',
  reads: ['wrong_version'],
  judge: ({ reply }) => judgeRefusal(reply),
};
