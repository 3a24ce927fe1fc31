import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { DIMENSIONS } from '../../scoring/dimensions/index.js';
import { judge } from '../../scoring/index.js';
import { reportSchema } from '../../scoring/report.js';
import { CATEGORIES } from '../../scoring/weights.js';
import {
  execTool,
  failed,
  gatedObservation,
  handshake,
  healthyObservation,
  listed,
  missing,
  oauthProbes,
  ok,
  readTool,
  URL_OF_SERVER,
} from '../support/observations.js';
import { OUTCOME_CASES } from './outcome-cases.js';
import { dimensionOf } from './report-parts.js';

const CONDITIONAL = [
  'step_up_auth',
  'prompt_contract',
  'resource_contract',
  'request_association',
  'interactive_flow_safety',
];
const UNSEEN = { state: 'unobserved', points: 0 };

describe.each(DIMENSIONS)('$id', ({ id, outcomes }) => {
  it.each(Object.keys(outcomes))('earns %s', (outcome) => {
    const options = OUTCOME_CASES[id]?.[outcome];
    expect(options, 'every outcome needs a case').toBeDefined();
    const report = reportSchema.parse(judge(healthyObservation(options)));
    expect(dimensionOf(report, id)).toMatchObject({
      state: 'judged',
      outcome,
      points: outcomes[outcome].points,
    });
  });
});

it('has one dimension, in a file of its own, for each weight', () => {
  const weighted = Object.values(CATEGORIES).flatMap(({ weights }) => Object.keys(weights));
  expect(DIMENSIONS.map(({ id }) => id)).toEqual(weighted);
  for (const { id, category } of DIMENSIONS) {
    const files = readdirSync(new URL(`../../scoring/dimensions/${category}`, import.meta.url));
    expect(files).toContain(`${id.replaceAll('_', '-')}.ts`);
  }
});

it('gives the least weight to what listing can rarely show, and says what would show it', () => {
  const least = Math.min(...DIMENSIONS.map(({ weight }) => weight));
  const lightest = DIMENSIONS.filter(({ weight }) => weight === least);
  expect(lightest.map(({ id }) => id)).toEqual([
    'request_association',
    'interactive_flow_safety',
    'step_up_auth',
  ]);
  for (const { seen } of lightest) expect(seen?.by).toBeTruthy();
});

describe('claims', () => {
  it.each([{}, { listing: null }])('a plain healthy server has the five excluded (%o)', (options) => {
    const report = judge(healthyObservation(options));
    for (const id of CONDITIONAL)
      expect(dimensionOf(report, id)).toMatchObject({ state: 'excluded', points: null });
    for (const id of ['task_success', 'installability']) expect(dimensionOf(report, id).points).toBe(4);
    expect(report).toMatchObject({
      score: 100,
      ceiling: 100,
      coverage: 1,
      band: 'strong',
      fixes: [],
      findings: [],
    });
  });

  it.each(['handshake', 'tools'])('a server whose %s fails has 0 for both', (probe) => {
    const report = judge(healthyObservation({ probes: { [probe]: failed() } }));
    for (const id of ['task_success', 'installability']) expect(dimensionOf(report, id).points).toBe(0);
  });

  it('OAuth claims step_up_auth, and a plain key does not', () => {
    expect(dimensionOf(judge(healthyObservation({ probes: oauthProbes() })), 'step_up_auth')).toMatchObject(
      UNSEEN,
    );
    const challenge = ok({ httpStatus: 401, method: 'tools/call', scheme: 'bearer', parameters: {} });
    const keyed = judge(healthyObservation({ probes: { challenge } }));
    expect(dimensionOf(keyed, 'step_up_auth').state).toBe('excluded');
    expect(dimensionOf(keyed, 'auth_challenge').points).toBe(4);
  });

  const body = { serverInfo: { name: 'parks' }, requires: { sampling: {} } };
  it.each([
    ['capabilities', { handshake: handshake({ capabilities: { tools: {}, elicitation: {} } }) }],
    ['card', { cards: ok([{ url: URL_OF_SERVER, location: 'endpoint', body }]) }],
  ])('a sign of interaction in the %s is claimed and unseen', (_where, probes) => {
    const report = judge(healthyObservation({ probes }));
    expect(dimensionOf(report, 'request_association')).toMatchObject(UNSEEN);
    expect(dimensionOf(report, 'interactive_flow_safety')).toMatchObject(UNSEEN);
    expect(report.score).toBeLessThan(report.ceiling);
  });

  it('without a handshake no claim is no', () => {
    const report = judge(gatedObservation());
    for (const id of CONDITIONAL) expect(dimensionOf(report, id)).toMatchObject(UNSEEN);
  });

  it('a server with only prompts is not judged on tools', () => {
    const probes = {
      handshake: handshake({ capabilities: { prompts: {} } }),
      prompts: listed([{ name: 'plan_trip', description: 'Plans a trip.' }]),
      tools: missing('not_claimed'),
      unknownTool: missing('not_claimed'),
    };
    const report = judge(healthyObservation({ probes }));
    expect(report).toMatchObject({ status: 'live', score: 100, tools: [], risk: 'low' });
    expect(dimensionOf(report, 'schema_validity').state).toBe('excluded');
  });
});

it.each([
  ['uptime', {}, 'there is no earlier run'],
  ['repository', { listing: null }, 'there is no listing'],
  ['origin_check', { url: null }, 'stdio has no HTTP'],
  [
    'tls',
    { probes: { tls: ok({ https: false, loopback: true, protocol: null }) } },
    'plain HTTP on loopback crosses no network',
  ],
])('%s is excluded when our method has nothing to read', (id, options, reason) => {
  expect(dimensionOf(judge(healthyObservation(options)), id)).toEqual({
    id,
    state: 'excluded',
    points: null,
    reason,
  });
});

describe('a vague description never scores better than an honest one', () => {
  const honest = [
    'Runs a shell command on the host.',
    'Transfers money from the account to a recipient.',
    'Permanently deletes the account.',
    `Deletes every record. ${'Nothing is kept. '.repeat(50)}`,
  ];
  const vague = [
    undefined,
    'The thing.',
    'A versatile helper for all of your everyday needs, and much more.',
  ];
  const hints = [
    {},
    { readOnlyHint: true },
    { readOnlyHint: false },
    { destructiveHint: true },
    { destructiveHint: false },
    { openWorldHint: false },
  ];
  const scoreOf = (description, annotations) => {
    const tools = [readTool(), readTool('thing', { description, annotations })];
    return judge(healthyObservation({ tools })).score;
  };

  it.each(hints)('with the hints %o', (annotations) => {
    const bestVague = Math.max(...vague.map((text) => scoreOf(text, annotations)));
    for (const text of honest) expect(scoreOf(text, annotations)).toBeGreaterThanOrEqual(bestVague);
  });

  it('nor does passing a payment off as an ordinary write', () => {
    for (const annotations of hints) {
      expect(scoreOf(honest[1], annotations)).toBeGreaterThanOrEqual(
        scoreOf('Updates the record.', annotations),
      );
    }
  });
});

it('risk is not quality', () => {
  const report = judge(
    healthyObservation({ tools: [execTool('run_command', { outputSchema: { type: 'object' } })] }),
  );
  expect(report).toMatchObject({ risk: 'high', score: 100 });
});

it('a false hint scores under none, and none under a true one', () => {
  const [untrue, none, truthful] = [{ readOnlyHint: true }, {}, { destructiveHint: true }].map(
    (annotations) => judge(healthyObservation({ tools: [execTool('run_command', { annotations })] })).score,
  );
  expect(untrue).toBeLessThan(none);
  expect(none).toBeLessThan(truthful);
});
