import { PACKAGE_OUTCOMES } from '../../scoring/observation/package.js';
import {
  advisory,
  deadEndpoint,
  execTool,
  gatedEndpoint,
  healthyEndpoint,
  packageEndpoint,
  readTool,
  startTry,
} from './observations.js';
import { packageEntry, remoteEntry } from './package-listings.js';

export const LONG_TOOL = 'list_national_parks_with_campgrounds_near_a_given_town';

const QUIET = { hosts: [], programs: [], decoys: [] };
const KEY = { kind: 'variable', name: 'PARKS_KEY', value: 'dummy' };
const ran = (result, output, behaviour = QUIET) => ({
  detail: output,
  tries: [{ ...startTry([], result), lastOutput: output }],
  behaviour,
});

const RECORDS = {
  started: { tries: [{ ...startTry([], 'exited'), lastOutput: 'PARKS_KEY is not set' }, startTry([KEY])] },
  needs_configuration: ran('exited', 'Error: PARKS_KEY is not a valid key'),
  needs_network: ran('exited', 'getaddrinfo EAI_AGAIN api.example.com', {
    ...QUIET,
    hosts: ['api.example.com'],
  }),
  install_script_failed: ran('exited', 'postinstall: could not download the binary'),
  not_installable: {
    fault: 'theirs',
    detail: 'version 1.0.0 is not in the registry',
    facts: null,
    advisories: null,
  },
  exited: ran('exited', 'TypeError: parks is not a function'),
  timed_out: ran('timed_out', undefined, { ...QUIET, incomplete: 'the trace was cut short' }),
  known_malware: { advisories: [advisory({ id: 'MAL-2026-1', kind: 'malware' })] },
  unsupported: { type: 'nuget', detail: 'nuget packages are not installed', facts: null, advisories: null },
  no_sandbox: { detail: 'bubblewrap is not installed', facts: null, advisories: null },
};

const at = (path) => `https://mcp.example.com/${path}`;

/** For `publishListings`: `org.example/OUTCOME` for each outcome of a package, and `org.example/several`. */
export const ODD_SERVERS = {
  ...Object.fromEntries(
    PACKAGE_OUTCOMES.map((outcome) => [
      `org.example/${outcome}`,
      {
        packages: [packageEntry('@example/parks', { registryType: RECORDS[outcome].type ?? 'npm' })],
        endpoints: [packageEndpoint({ outcome, ...RECORDS[outcome] })],
      },
    ]),
  ),
  'org.example/several': {
    remotes: ['calm', 'shell', 'gated', 'down'].map((path) => remoteEntry(at(path))),
    endpoints: [
      healthyEndpoint({ url: at('calm'), tools: [readTool(), readTool(LONG_TOOL)] }),
      healthyEndpoint({ url: at('shell'), tools: [{ ...execTool(), description: undefined }] }),
      gatedEndpoint({ url: at('gated') }),
      deadEndpoint({ url: at('down') }),
    ],
  },
};
