import { expect, it } from 'vitest';
import { InputError } from '../../../src/common/errors.js';
import { readSurfaceFile, readToolFile } from '../../../src/common/files/tool-file.js';
import { tempFile } from '../../support/files.js';

const tools = [{ name: 'a', inputSchema: { type: 'object' } }, { name: 'b' }];
const reply = (result) => ({ jsonrpc: '2.0', id: 1, result });
const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const read = (content) => readToolFile(tempFile('tools.json', content));

it.each([
  ['an array', tools],
  ['{tools}', { tools }],
  ['a reply', reply({ tools })],
  ['a batch', [reply({}), reply({ tools })]],
  ['a card', { name: 'parks', version: '1', tools: [tools[0], 'b'] }],
  ['a card with tools among its capabilities', { serverInfo: {}, capabilities: { tools } }],
  ['lines of tools', lines(...tools)],
  [
    'lines of pages',
    lines(reply({ serverInfo: {} }), reply({ tools: [tools[0]] }), reply({ tools: [tools[1]] })),
  ],
  ['an event stream', `event: message\r\nid: 7\r\ndata: ${JSON.stringify(reply({ tools }))}\r\n\r\n`],
])('reads %s', async (_name, content) => {
  expect(await read(content)).toEqual(tools);
});

it('reads one tool, no tools and odd tools', async () => {
  const odd = [{ name: 'a', version: 2, tools: [] }, null, { name: 'b' }];
  expect(await read(tools[1])).toEqual([tools[1]]);
  expect(await read({ tools: [] })).toEqual([]);
  expect(await read([])).toEqual([]);
  expect(await read(odd)).toEqual(odd);
  expect(await read([{ name: 'a', version: 2 }])).toEqual([{ name: 'a', version: 2 }]);
});

it('reads the prompts and instructions beside the tools', async () => {
  const surface = { tools, prompts: [{ name: 'plan' }], instructions: 'Covers parks.' };
  expect(await readSurfaceFile(tempFile('a.json', surface))).toEqual(surface);
  expect(await readSurfaceFile(tempFile('a.json', tools))).toEqual({
    tools,
    prompts: null,
    instructions: null,
  });
});

it.each([
  ['', /it is empty/],
  [{ name: 'a-package', version: '1.0.0' }, /lists no tools: expected an array/],
  [{ serverInfo: {}, tools: 'dynamic' }, /lists no tools/],
  [[1, 2], /lists no tools/],
  [{ jsonrpc: '2.0', id: 1, error: { code: -1, message: 'Sign in' } }, /JSON-RPC error, not tools: Sign in/],
  [
    lines(reply({ tools, nextCursor: 'b' }), { jsonrpc: '2.0', id: 2, error: { message: 'Bad cursor' } }),
    /Bad cursor/,
  ],
  [`${lines(...tools)}\n{"name":`, /line 3: not valid JSON/],
])('refuses %j', async (content, message) => {
  await expect(read(content)).rejects.toSatisfy(
    (error) => error instanceof InputError && message.test(error.message),
  );
});
