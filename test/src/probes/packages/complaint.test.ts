import { describe, expect, it } from 'vitest';
import { lastWordsOf, objectionTo, readComplaint } from '../../../../src/probes/packages/complaint.js';

const NODE_THROW = `file:///app/node_modules/diary/index.js:12
  throw new Error(SOME_CONSTANT + " is required");
        ^

Error: DIARY_TOKEN environment variable is required
    at main (file:///app/node_modules/diary/index.js:12:9)
    at ModuleJob.run (node:internal/modules/esm/module_job:263:25)

Node.js v20.20.2`;

const PYTHON_KEY_ERROR = `Traceback (most recent call last):
  File "/app/diary/main.py", line 4, in <module>
    token = os.environ[TOKEN_NAME]
            ~~~~~~~~~~^^^^^^^^^^^^
KeyError: 'TOKEN'`;

const ZOD_ISSUES = `ZodError: [
  {
    "code": "invalid_type",
    "expected": "string",
    "received": "undefined",
    "path": [
      "SHOP_URL"
    ],
    "message": "Required"
  }
]`;

describe('variables that an error names', () => {
  it.each([
    ['CALENDAR_SERVER_URL must be set', ['CALENDAR_SERVER_URL']],
    ['\u001b[31mMissing required environment variables: A_KEY, B_URL\u001b[0m', ['A_KEY', 'B_URL']],
    [
      'Please provide a token with the --token flag or set the SHOP_TOKEN environment variable',
      ['SHOP_TOKEN'],
    ],
    ['Error: TOKEN is not set', ['TOKEN']],
    ['Set process.env.APIKEY first', ['APIKEY']],
    ['Missing configuration:\n  - SHOP_URL\n  - SHOP_KEY', ['SHOP_URL', 'SHOP_KEY']],
    ['SHOP_KEY is required\nOptional: set SHOP_DEBUG for logs', ['SHOP_KEY']],
    ['SHOP_KEY is required, as in SHOP_KEY=YOUR_KEY_HERE', ['SHOP_KEY']],
    [NODE_THROW, ['DIARY_TOKEN']],
    [PYTHON_KEY_ERROR, ['TOKEN']],
    [ZOD_ISSUES, ['SHOP_URL']],
    ["Invalid environment variables: { SHOP_KEY: [ 'Required' ] }", ['SHOP_KEY']],
    ['✖ Invalid input: expected string, received undefined\n  → at SHOP_KEY', ['SHOP_KEY']],
    [
      '1 validation error for Settings\napi_key\n  Field required [type=missing, input_value={}]',
      ['API_KEY'],
    ],
    ["Error [ERR_MODULE_NOT_FOUND]: package 'wire' not found", []],
    ["Usage: diary [OPTIONS] DB_PATH\nError: Missing argument 'DB_PATH'.", []],
  ])('%j', (output, variables) => expect(readComplaint(output).variables).toEqual(variables));
});

describe('arguments that an error names', () => {
  it.each([
    ["error: required option '-t, --token <value>' not specified", ['--token']],
    ["error: missing required argument 'folder'", ['folder']],
    [
      'Options:\n  --help  Show help [boolean]\n\nMissing required arguments: url, api-key',
      ['--url', '--api-key'],
    ],
    [
      'usage: diary [-h] -d DB root\ndiary: error: the following arguments are required: -d/--db, root',
      ['--db', 'root'],
    ],
    ['diary: error: one of the arguments --file --url is required', ['--file']],
    [
      "Usage: diary [OPTIONS]\nTry 'diary --help' for help.\n\nError: Missing option '--repo' / '-r'.",
      ['--repo'],
    ],
    ["╭─ Error ─╮\n│ Missing argument 'DB_PATH'.   │\n╰────╯", ['DB_PATH']],
    ['Usage: diary <allowed-directory> [more-directories...]', ['allowed-directory']],
    ['Usage: diary --key <key> [--port <n>]', ['--key']],
    ['Please provide a database URL as a command-line argument', ['database URL']],
    ['Usage: diary <command> [options]\n  --port <n>  set the port', []],
  ])('%j', (output, names) => expect(readComplaint(output).arguments).toEqual(names));
});

describe('subcommands that usage text names', () => {
  it.each([
    ['Usage: b [options] [command]\n\nCommands:\n  build [dir]  Build it\n  mcp [options]  Serve', ['mcp']],
    ['b <command>\n\nCommands:\n  b init   Make one\n  b serve  Start it', ['serve']],
    ['usage: b [-h] {init,serve,clean} ...', ['serve']],
    [
      'Usage: b [OPTIONS] COMMAND\n\nCommands:\n  run    Run a job\n  agent  Start the MCP server',
      ['agent', 'run'],
    ],
    ['Usage: b <build|mcp>', ['mcp']],
    ['Usage: builder mcp', ['mcp']],
    ['Available commands: build, clean, mcp', ['mcp']],
    ['Run `b mcp` to start the server.', ['mcp']],
    ['Usage: b [command]\n\nCommands:\n  deploy  Deploy the server\n  remove  Remove it', []],
  ])('%j', (output, names) => expect(readComplaint(output).subcommands).toEqual(names));
});

describe('objections to a value that we made up', () => {
  const dummy = { wanted: { name: 'SHOP_API_KEY' }, value: 'made-up' };
  it.each([
    ['SHOP_API_KEY must start with "sk-"', true],
    ['Invalid API key format', true],
    ['Could not parse "made-up"', true],
    ['shop_api_key\n  String should match pattern "^k"', true],
    ['SHOP_API_KEY and SHOP_URL must be set', false],
    ['Invalid configuration: OTHER_KEY is required', false],
    ['Using key made-up', false],
  ])('%j', (output, objects) =>
    expect(objectionTo(dummy, readComplaint(output)) !== undefined).toBe(objects),
  );
});

it.each([
  ['getaddrinfo EAI_AGAIN api.example.com', true],
  [
    'httpx.ConnectError: [Errno -3] Temporary failure in name resolution\nSet SHOP_OFFLINE=1 to skip this',
    true,
  ],
  ['Update check: fetch failed\nSHOP_KEY is required', false],
])('tells whether the network is what it lacks: %j', (output, lacks) => {
  expect(readComplaint(output).lacksNetwork).toBe(lacks);
});

it.each([
  [NODE_THROW, 'Error: DIARY_TOKEN environment variable is required'],
  [PYTHON_KEY_ERROR, "KeyError: 'TOKEN'"],
  ['Starting\n\nNo luck today', 'Starting | No luck today'],
])('quotes the error and not its stack: %#', (output, words) => {
  expect(lastWordsOf(readComplaint(output))).toBe(words);
});
