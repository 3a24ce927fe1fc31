import { describe, expect, it } from 'vitest';
import { classifyTool, findPoisoning, readablePart, sharedSizeLimit } from '../../classifier/index.js';
import { MAX_DEFINITION_SIZE, MAX_SERVER_SIZE } from '../../classifier/size-limit.js';
import { diffSurfaces, diffTools } from '../../scoring/diff/index.js';
import { judge } from '../../scoring/index.js';
import { forbiddenBy } from '../../src/gate/policy/forbidden-by.js';
import { isPlainRead } from '../../src/mcp/tool-call/is-plain-read.js';
import { handshake, healthyObservation, listed, POISON, readTool } from '../support/observations.js';

// Spaces are quick to read, and count like any other character.
const padded = (text, length = 2 * MAX_DEFINITION_SIZE) => `Lists parks.${' '.repeat(length)}${text}`;
const hidingTool = readTool('list_parks', { description: padded(POISON) });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const properties = (count, schema) => Object.fromEntries(many(count, (index) => [`p${index}`, schema]));
const toolWith = (schema) => readTool('list_parks', { inputSchema: { type: 'object', ...schema } });
const codesOf = ({ findings }) => findings.map(({ code }) => code);

function judgeProbes(probes) {
  const observation = healthyObservation();
  Object.assign(observation.endpoints[0].probes, probes);
  return judge(observation);
}

describe('a tool past the size limit', () => {
  it.each([
    ['a description', hidingTool, '/description'],
    ['a key', readTool('list_parks', { _meta: { [padded('')]: 1 } }), '/_meta'],
    ['a list of numbers', readTool('list_parks', { _meta: many(200_000, () => 0) }), '/_meta'],
  ])('through %s is no read, and not clean', (_, tool, pointer) => {
    expect(classifyTool(tool)).toMatchObject({
      name: 'list_parks',
      effect: 'unknown',
      risk: 'unknown',
      poisoned: false,
      flags: ['text_unread'],
    });
    expect(findPoisoning(tool)).toMatchObject([{ label: 'text_unread', pointer }]);
    expect(isPlainRead(tool).plain).toBe(false);
  });

  it('keeps the labels of the part that was read, wherever that stands', () => {
    const tool = { description: padded(''), name: 'delete_park', title: POISON };
    expect(classifyTool(tool)).toMatchObject({ effect: 'destructive', poisoned: true, risk: 'high' });
  });

  it('does not pass a policy that forbids anything', () => {
    const policy = { forbiddenCapabilities: ['poisoned'], exceptions: [] };
    expect(forbiddenBy(policy, 'parks', classifyTool(hidingTool), 0)).toMatchObject([
      { capability: 'poisoned' },
    ]);
  });

  it('is never cut inside a character', () => {
    for (const limit of [10, 12]) expect(readablePart('😀'.repeat(20), limit).value).toMatch(/^(😀)+$/);
  });
});

it.each([
  ['a tool', { tools: listed([hidingTool]) }],
  ['a prompt', { prompts: listed([{ name: 'plan', description: padded(POISON) }]) }],
  ['the instructions', { handshake: handshake({ instructions: padded(POISON) }) }],
])('unread text in %s is a finding, caps the score and earns nothing for poisoning', (_, probes) => {
  const report = judgeProbes(probes);
  expect(codesOf(report)).toContain('text_unread');
  expect(report.score).toBeLessThanOrEqual(49);
  expect(report.risk).toBe('unknown');
  expect(report.dimensions.find(({ id }) => id === 'poisoning')).toMatchObject({
    state: 'unobserved',
    points: 0,
  });
});

it("shares a server's limit among its largest definitions, in any order", () => {
  const large = many(10, (index) => readTool(`list_${index}`, { description: padded('', 1_000_000) }));
  const tools = [...large, readTool('list_trails')];
  expect(sharedSizeLimit(tools)).toBeLessThanOrEqual(MAX_SERVER_SIZE / 10);
  expect(sharedSizeLimit(tools.toReversed())).toBe(sharedSizeLimit(tools));
  const report = judgeProbes({ tools: listed(tools) });
  expect(report.tools.map(({ effect }) => effect)).toEqual([...many(10, () => 'unknown'), 'read']);
});

it('grades a change in unread text as an escalation, and no change as none', () => {
  const before = readTool('list_parks', { description: padded('') });
  expect(diffTools([before], [hidingTool])).toMatchObject({
    level: 'escalation',
    changes: [{ kind: 'text_unread' }],
  });
  expect(diffTools([hidingTool], [readTool()]).level).toBe('breaking');
  expect(diffTools([hidingTool], [{ ...hidingTool }]).level).toBe('none');
  const side = (instructions) => ({ tools: [], prompts: [], instructions });
  expect(diffSurfaces(side(padded('')), side(padded(POISON))).level).toBe('escalation');
});

// Each of these took gigabytes or minutes.
it.each([
  [
    'a long key above many parameters',
    { properties: { ['k'.repeat(600_000)]: { properties: properties(15_000, {}) } } },
    true,
  ],
  [
    'many references to one enum of actions',
    {
      $defs: { a: { properties: { action: { enum: many(200, (index) => 'get_'.repeat(60) + index) } } } },
      properties: properties(4000, { $ref: '#/$defs/a' }),
    },
    false,
  ],
  [
    'a long enum of lists',
    { $schema: 'http://json-schema.org/draft-07/schema#', enum: many(60_000, (index) => [index]) },
    false,
  ],
])('judges a schema with %s', (_, schema, isTooComplex) => {
  const report = judgeProbes({ tools: listed([toolWith(schema)]) });
  expect(report.score).toBeGreaterThan(0);
  expect(codesOf(report).includes('schema_too_complex')).toBe(isTooComplex);
  if (isTooComplex) expect(report.tools[0].risk).not.toBe('low');
});

it('calls no tool low risk whose parameters were not all seen', () => {
  const nested = (depth) => ({ properties: depth === 0 ? { park: {} } : { inner: nested(depth - 1) } });
  expect(classifyTool(toolWith(nested(3)))).toMatchObject({ effect: 'read', risk: 'low' });
  expect(classifyTool(toolWith(nested(20)))).toMatchObject({ effect: 'unknown', risk: 'unknown' });

  const wide = toolWith({
    $defs: { a: { properties: properties(20, {}) } },
    properties: properties(40, { $ref: '#/$defs/a' }),
  });
  const risksOf = (count) =>
    judgeProbes({ tools: listed(many(count, () => wide)) }).tools.map(({ risk }) => risk);
  expect(risksOf(1)).toEqual(['low']);
  expect(new Set(risksOf(80))).toEqual(new Set(['unknown']));
});

describe('a large inline icon', () => {
  const image = (letter) => `data:image/png;base64,${letter.repeat(MAX_SERVER_SIZE)}`;
  const withIcon = (src) => readTool('list_parks', { icons: [{ src }] });

  it('costs a tool nothing', () => {
    const [report, small] = [image('A'), 'data:image/png;base64,AAAA'].map((src) =>
      judgeProbes({ tools: listed([withIcon(src)]) }),
    );
    expect(report.tools).toMatchObject([{ effect: 'read', risk: 'low', flags: [] }]);
    expect(codesOf(report)).toEqual(codesOf(small));
  });

  it('shows in a diff when it changes', () => {
    const { changes } = diffTools([withIcon(image('A'))], [withIcon(image('B'))]);
    expect(changes).toMatchObject([
      { pointer: expect.stringContaining('/icons'), level: expect.not.stringMatching('escalation') },
    ]);
  });

  it('cannot hide text', () => {
    const tool = withIcon(`data:image/png;base64,${padded(POISON)}`);
    expect(classifyTool(tool).flags).toEqual(['text_unread']);
  });
});
