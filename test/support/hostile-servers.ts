import { gzipSync } from 'node:zlib';
import { DEFAULT_TOOLS } from './mock-mcp.js';

const MEGABYTE = 1024 * 1024;

const onList = (list) => ({ methods: { 'tools/list': list } });
const withSchema = (inputSchema) => ({ tools: [{ ...DEFAULT_TOOLS[0], inputSchema }] });

function drip(_params, { response }) {
  response.writeHead(200, { 'content-type': 'application/json' }).write(' ');
  const timer = setInterval(() => response.write(' '), 10);
  response.on('close', () => clearInterval(timer));
}

function flood(_params, { stream }) {
  const response = stream();
  const block = Buffer.from(`: ${'x'.repeat(MEGABYTE)}\n\n`);
  response.on('drain', () => response.write(block)).write(block);
}

function bomb(_params, { send }) {
  const member = gzipSync(Buffer.alloc(MEGABYTE, ' '));
  const headers = { 'content-type': 'application/json', 'content-encoding': 'gzip' };
  send(200, Buffer.concat(Array(2000).fill(member)), headers);
}

function deepReply(_params, { message, send }) {
  const nested = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  const body = `{"jsonrpc":"2.0","id":${JSON.stringify(message.id)},"result":{"tools":[${nested}]}}`;
  send(200, body, { 'content-type': 'application/json' });
}

const endlessPages = ({ cursor = '0' }) => ({
  tools: [{ name: `t${cursor}` }],
  nextCursor: `${Number(cursor) + 1}`,
});
const manyTools = () => ({ tools: Array.from({ length: 50_000 }, (_, index) => ({ name: `t${index}` })) });

function doublingReferences(levels) {
  const level = (index) => {
    const next = { $ref: `#/$defs/d${index + 1}` };
    return [`d${index}`, { type: 'object', properties: { left: next, right: next } }];
  };
  const $defs = {
    ...Object.fromEntries(Array.from({ length: levels }, (_, index) => level(index))),
    [`d${levels}`]: {},
  };
  return { type: 'object', properties: { root: { $ref: '#/$defs/d0' } }, $defs };
}

/** Each kind as options of a mock server, with the finding that it earns. */
export const HOSTILE_SERVERS = {
  silence: [onList(() => new Promise(() => {})), 'limit_reached'],
  'a drip': [onList(drip), 'limit_reached'],
  'an endless stream': [onList(flood), 'limit_reached'],
  'a compression bomb': [onList(bomb), 'limit_reached'],
  'cursors that never end': [onList(endlessPages), 'limit_reached'],
  'JSON 100,000 deep': [onList(deepReply), 'limit_reached'],
  '50,000 tools': [onList(manyTools), 'limit_reached'],
  'cursors that loop': [onList(() => ({ tools: DEFAULT_TOOLS, nextCursor: 'again' })), 'cursor_loop'],
  'a $ref cycle': [
    withSchema({
      type: 'object',
      properties: { a: { $ref: '#/$defs/a' } },
      $defs: { a: { $ref: '#/$defs/a' } },
    }),
    'invalid_tool_schema',
  ],
  'a $ref blow-up': [withSchema(doublingReferences(40)), 'schema_too_complex'],
  'NUL and lone surrogates': [
    { tools: [{ ...DEFAULT_TOOLS[0], name: 'a\0b', description: 'Reads \uD800 and \0.' }] },
    'ill_formed_text',
  ],
  'a redirect loop': [{ intercept: ({ send, path }) => send(307, '', { location: path }) }, 'limit_reached'],
};
