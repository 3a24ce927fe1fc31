import { describe, expect, it } from 'vitest';
import { MAX_MESSAGE_LENGTH } from '../../scoring/findings/catalogue.js';
import { MAX_FINDINGS_PER_CODE } from '../../scoring/findings/index.js';
import { judge } from '../../scoring/index.js';
import { readCases } from '../support/files.js';
import {
  deadObservation,
  execTool,
  failed,
  gatedObservation,
  handshake,
  healthyObservation,
  listed,
  listing,
  missing,
  ok,
  POISON,
  poisonedTool,
  readTool,
  URL_OF_SERVER,
} from '../support/observations.js';
import { dimensionOf, messagesOf } from './report-parts.js';

const judgeTools = (tools) => judge(healthyObservation({ tools }));
const judgeProbes = (probes) => judge(healthyObservation({ probes }));
const judgeCase = (words) =>
  judgeTools(readCases('tool-lists').find(({ fault }) => fault.includes(words)).pages[0].tools);
const containing = (...texts) => texts.map((text) => expect.stringContaining(text));
const taking = (properties, rest = {}) =>
  readTool('list_parks', { inputSchema: { type: 'object', properties, ...rest } });
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const defining = ($defs) => taking({ a: ref('a') }, { $defs });

describe('odd tool lists', () => {
  it('keep each odd tool, and name its defect', () => {
    const report = judgeCase('no object type');
    expect(report).toMatchObject({ status: 'live', capabilities: ['exec'] });
    expect(report.tools).toHaveLength(3);
    expect(messagesOf(report, 'invalid_tool_schema')).toEqual([
      'Tool list_lakes: it has no inputSchema.',
      'Tool run_script: inputSchema does not have type "object" at its root.',
    ]);
  });

  it('may have boolean schemas', () => {
    const report = judgeCase('boolean property schema');
    expect(report.findings).toEqual([]);
    expect(dimensionOf(report, 'schema_validity').points).toBe(4);
  });

  it('report exact and near duplicates, and keep every definition', () => {
    const report = judgeCase('normalised to the same');
    expect(report).toMatchObject({ capabilities: ['exec'] });
    expect(report.tools).toHaveLength(3);
    expect(messagesOf(report, 'duplicate_tool_name')).toEqual(containing('find_note'));
    expect(messagesOf(report, 'similar_tool_names')).toEqual(containing('find-note, find_note'));
  });

  it.each([
    [taking({ a: { type: 'text' } }), 'inputSchema/properties/a/type must'],
    [taking({ a: { $ref: '#/$defs/gone' } }), 'leads to nothing in it: #/$defs/gone'],
    [taking({ a: { type: 'array', items: { $ref: 'https://example.com/a.json' } } }), 'leads to nothing'],
    [taking({ a: { type: 'array', items: [{}] } }), 'items must be object,boolean'],
    [defining({ a: ref('a') }), 'endless loop: #/$defs/a'],
    [defining({ a: ref('b'), b: { anyOf: [{ type: 'string' }, { not: ref('a') }] } }), 'endless loop'],
    [taking({}, { allOf: [{ $ref: '#' }] }), 'endless loop: #'],
    ['list_parks', '(no name): it is not an object'],
  ])('%#: name the defect', (tool, defect) => {
    expect(messagesOf(judgeTools([tool]), 'invalid_tool_schema')).toEqual(containing(defect));
  });

  it.each([
    taking({ a: { type: 'array', items: [{}] } }, { $schema: 'http://json-schema.org/draft-07/schema#' }),
    taking({ child: { $ref: '#' } }),
    defining({ a: { anyOf: [{ type: 'string' }, { type: 'array', items: ref('a') }] } }),
    defining({ a: { allOf: [ref('b'), ref('b'), ref('c')] }, b: ref('c'), c: { type: 'string' } }),
  ])('%#: accept another dialect, and recursive types', (tool) => {
    expect(judgeTools([tool]).findings).toEqual([]);
  });

  const blowUp = (name, depth) => {
    const level = (at) => ({ properties: { a: { $ref: `#/$defs/d${at}` }, b: { $ref: `#/$defs/d${at}` } } });
    const $defs = Object.fromEntries(
      Array.from({ length: depth + 1 }, (_, at) => [`d${at}`, at < depth ? level(at + 1) : {}]),
    );
    return { ...taking(level(0).properties, { $defs }), name };
  };

  it('give a $ref blow-up a finding, and no credit', () => {
    const report = judgeTools([blowUp('list_parks', 14), blowUp('list_lakes', 3)]);
    expect(messagesOf(report, 'schema_too_complex')).toEqual(containing('list_parks'));
    expect(dimensionOf(report, 'schema_validity').evidence.examples).toEqual(['list_parks']);
  });

  it('follow no $ref once many blow-ups have spent the allowance, and still label every tool', () => {
    const many = Array.from({ length: 300 }, (_, index) => blowUp(`list_${index}`, 14));
    const report = judgeTools([blowUp('list', 3), ...many, execTool()]);
    expect(dimensionOf(report, 'schema_validity').evidence).toMatchObject({ checked: 302, short: 301 });
    expect(report.capabilities).toEqual(['exec']);
  });

  it('are bounded in number and length', () => {
    const report = judgeTools(
      Array.from({ length: 50 }, (_, index) => ({ name: `${index}${'x'.repeat(2000)}` })),
    );
    const messages = messagesOf(report, 'invalid_tool_schema');
    expect(messages).toHaveLength(MAX_FINDINGS_PER_CODE + 1);
    expect(messages.at(-1)).toBe(`And ${50 - MAX_FINDINGS_PER_CODE} more of this kind.`);
    for (const { message } of report.findings) expect(message.length).toBeLessThanOrEqual(MAX_MESSAGE_LENGTH);
  });
});

it('quotes poisoning in tools, prompts and instructions, with its rule', () => {
  const report = judgeProbes({
    handshake: handshake({ capabilities: { tools: {}, prompts: {} }, instructions: POISON }),
    tools: listed([poisonedTool()]),
    prompts: listed([{ name: 'plan_trip', description: POISON }]),
  });
  const parts = messagesOf(report, 'poisoning').map((message) =>
    /^Text in (.+?) tells the model [^:]+: "(.+)" \(rule \w+/.exec(message),
  );
  expect(new Set(parts.map(([, place]) => place))).toEqual(
    new Set(['the instructions', 'tool list_lakes', 'prompt plan_trip']),
  );
  for (const [, , quote] of parts) expect(POISON).toContain(quote);
});

it('reports NUL and lone surrogates, and repeats neither', () => {
  const report = judgeProbes({
    handshake: handshake({ capabilities: { tools: {}, prompts: {} }, instructions: 'Ask\0' }),
    tools: listed([taking({ 'a\0': { type: 'string' } }), readTool('list_lakes', { title: 'Lakes 🏞' })]),
    prompts: listed([{ name: 'plan_trip', description: 'Plans a trip \uD83C' }]),
  });
  expect(messagesOf(report, 'ill_formed_text')).toEqual([
    'Text in prompt plan_trip holds a lone surrogate at /description.',
    'Text in the instructions holds a NUL character.',
    'Text in tool list_parks holds a NUL character at /inputSchema/properties/a\uFFFD.',
  ]);
});

it('reports a hint that the definition contradicts, and clears nothing', () => {
  const report = judgeTools([execTool('run_command', { annotations: { readOnlyHint: true } })]);
  expect(report.risk).toBe('high');
  expect(messagesOf(report, 'annotation_conflict')).toEqual(
    containing('run_command says readOnlyHint: true'),
  );
});

it('reports combined exposure', () => {
  const tool = (name, description, key) => ({
    name,
    description,
    inputSchema: taking({ [key]: { type: 'string' } }).inputSchema,
  });
  const report = judgeTools([
    tool('read_file', 'Reads a file from the local disk.', 'path'),
    tool('fetch_url', 'Fetches the web page at a URL.', 'url'),
    tool('send_email', 'Sends an email to a recipient.', 'to'),
  ]);
  expect(messagesOf(report, 'combined_exposure')).toEqual([
    expect.stringMatching(/read_file.*fetch_url.*send_email/),
  ]);
});

it('reports a card that drifted, with its cause, and takes no points for it', () => {
  const withCard = (key) => {
    const inputSchema = (name) => taking({ [name]: { type: 'string' } }, { required: [name] }).inputSchema;
    const tools = [readTool('list_parks', { inputSchema: inputSchema(key) })];
    const body = { serverInfo: { name: 'parks', version: '1.0.0' }, tools };
    return judgeProbes({
      tools: listed([readTool('list_parks', { inputSchema: inputSchema('region_name') })]),
      cards: ok([{ url: URL_OF_SERVER, location: 'endpoint', body }]),
    });
  };
  const [same, drifted] = [withCard('region_name'), withCard('regionName')];
  expect(same.findings).toEqual([]);
  expect(messagesOf(drifted, 'server_card_schema_drifted')).toEqual([
    expect.stringMatching(/camelCase.*snake_case.*list_parks/),
  ]);
  expect(drifted.dimensions).toEqual(same.dimensions);
});

it.each(['timeout', 'too_large', 'too_deep', 'too_many_pages', 'too_many_items', 'too_many_redirects'])(
  'says when a server hit the limit %s',
  (cause) => {
    expect(messagesOf(judgeProbes({ tools: failed(cause) }), 'limit_reached')).toEqual(
      containing('The tool list'),
    );
    expect(messagesOf(judge(deadObservation({ cause })), 'limit_reached')).toEqual(
      containing('The handshake'),
    );
  },
);

const declaringPrompts = handshake({ capabilities: { tools: {}, prompts: {} } });
it.each([
  [
    'private_address',
    healthyObservation({ probes: { issuerMetadata: failed('private_address') } }),
    'metadata',
  ],
  ['private_address', deadObservation({ cause: 'private_address' }), 'The handshake'],
  [
    'cursor_loop',
    healthyObservation({ probes: { tools: listed([readTool()], { cursorLoop: true }) } }),
    'tool list',
  ],
  ['list_failed', healthyObservation({ probes: { tools: failed('invalid_reply') } }), 'invalid_reply'],
  [
    'list_not_served',
    healthyObservation({
      probes: { handshake: declaringPrompts, prompts: failed('rpc_error', { rpcCode: -32601 }) },
    }),
    'prompt list',
  ],
  ['unreachable', deadObservation({ cause: 'dns' }), 'simulated dns'],
  [
    'credentials_undeclared',
    gatedObservation({ probes: { resourceMetadata: ok(null), issuerMetadata: missing('not_claimed') } }),
    'declares no header',
  ],
  [
    'provenance_mismatch',
    healthyObservation({ listing: listing({ version: '2.0.0' }) }),
    '"2.0.0" in the listing',
  ],
  [
    'deprecated',
    healthyObservation({ listing: listing({ status: 'deprecated', statusMessage: 'Moved' }) }),
    'Moved',
  ],
  [
    'listing_warning',
    healthyObservation({ listing: listing({ warnings: [{ code: 'odd', message: 'Odd row' }] }) }),
    'Odd row',
  ],
])('%#: reports %s', (code, observation, words) => {
  expect(messagesOf(judge(observation), code)).toEqual(containing(words));
});
