// Each test runs over every dimension and probe, so that a new one is covered unasked.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DIMENSIONS } from '../../scoring/dimensions/index.js';
import { judge } from '../../scoring/index.js';
import { observationSchema } from '../../scoring/observation/observation.js';
import { FAILURE_CAUSES } from '../../scoring/observation/probe-result.js';
import { PROBE_IDS } from '../../scoring/observation/probes.js';
import { reportSchema } from '../../scoring/report.js';
import {
  daysLater,
  deadEndpoint,
  failed,
  gatedEndpoint,
  handshake,
  healthyEndpoint,
  healthyObservation,
  listed,
  missing,
  oauthProbes,
  ok,
  POISON,
  packageObservation,
  poisonedTool,
  readTool,
  URL_OF_SERVER,
} from '../support/observations.js';
import { OUTCOME_CASES } from './outcome-cases.js';
import { dimensionOf } from './report-parts.js';

const PROBES = PROBE_IDS;
const MISSING = ['not_attempted', 'not_claimed', 'not_applicable'].map((reason) => missing(reason));
const LOSSES = [...MISSING, ...FAILURE_CAUSES.map((cause) => failed(cause))];

/** A healthy server that claims everything, so that every probe has a result to lose. */
const claimingAll = (probes = {}, options = {}) =>
  healthyObservation({
    ...options,
    history: OUTCOME_CASES.change_discipline.steady.history,
    probes: {
      ...oauthProbes(),
      ...OUTCOME_CASES.host_check.refused.probes,
      ...OUTCOME_CASES.server_card.identifies.probes,
      ...OUTCOME_CASES.interactive_flow_safety.sound.probes,
      handshake: handshake({ capabilities: { tools: {}, prompts: {}, resources: {} }, sessionIssued: true }),
      prompts: listed([{ name: 'plan_trip', description: 'Plans a trip.' }]),
      resources: listed([{ name: 'map', uri: 'parks://map', mimeType: 'image/png' }]),
      resourceTemplates: listed([]),
      unknownSession: ok({ kind: 'rpc_error', httpStatus: 404 }),
      ...probes,
    },
  });

function losing(observation, index, probe, loss) {
  const endpoint = observation.endpoints[index];
  const probes = { ...endpoint.probes, [probe]: loss };
  return { ...observation, endpoints: observation.endpoints.with(index, { ...endpoint, probes }) };
}

describe.each(PROBES)('without %s', (probe) => {
  const readers = DIMENSIONS.filter(({ sources }) => sources.includes(probe));

  it.each([missing(), missing('not_applicable'), failed()])(
    'its dimensions get no part credit ($state)',
    (loss) => {
      expect(claimingAll().endpoints[0].probes[probe].state).toBe('ok');
      expect(readers, 'a probe that nothing reads').not.toEqual([]);
      const report = judge(
        claimingAll(
          { [probe]: loss },
          probe === 'foreignHost' ? { url: OUTCOME_CASES.host_check.refused.url } : {},
        ),
      );
      const ofPackage = judge(losing(packageObservation(), 0, probe, loss));
      for (const { id, category } of readers) {
        expect(dimensionOf(category === 'package' ? ofPackage : report, id), id).toMatchObject({ points: 0 });
      }
    },
  );
});

// The handshake is left out, since every dimension rests on it.
it.each(PROBES.filter((probe) => probe !== 'handshake'))('without %s, no other dimension moves', (probe) => {
  const [before, after] = [judge(claimingAll()), judge(claimingAll({ [probe]: missing() }))];
  const moved = DIMENSIONS.filter(
    ({ id }) => dimensionOf(before, id).points !== dimensionOf(after, id).points,
  );
  expect(moved.filter(({ sources }) => !sources.includes(probe)).map(({ id }) => id)).toEqual([]);
});

const traits = Object.values(OUTCOME_CASES).flatMap((cases) => Object.values(cases));
const poisonedPrompt = {
  probes: {
    handshake: handshake({ capabilities: { tools: {}, prompts: {} } }),
    prompts: listed([{ name: 'plan_trip', description: POISON }]),
  },
};
const grave = [
  poisonedPrompt,
  { tools: [poisonedTool()] },
  { probes: { handshake: handshake({ instructions: POISON }) } },
];

/** A server with several of the traits that earn the dimensions' outcomes, and perhaps a second remote. */
const observations = fc
  .record({
    mixed: fc.array(fc.constantFrom(...traits), { maxLength: 8 }),
    poison: fc.option(fc.constantFrom(...grave), { nil: {}, freq: 2 }),
    other: fc.option(fc.constantFrom(healthyEndpoint, gatedEndpoint, deadEndpoint), { freq: 2 }),
  })
  .map(({ mixed, poison, other }) => {
    const all = [...mixed, poison];
    const probes = Object.assign({}, ...all.map((trait) => trait.probes));
    const options = Object.assign({}, ...all, { probes });
    const observation = healthyObservation({ ...options, tools: options.tools?.slice(0, 4) });
    if (other) observation.endpoints.push(other({ url: `${URL_OF_SERVER}/2` }));
    return observation;
  });

/** "There is no such list" is an answer, and where it is true to the handshake it is no loss. */
function isAnswer({ probes }, probe, loss) {
  const optional = probe === 'resourceTemplates' || !probes.handshake.value?.capabilities[probe];
  return (
    loss.reason === 'not_claimed' &&
    ['tools', 'prompts', 'resources', 'resourceTemplates'].includes(probe) &&
    optional
  );
}

function expectNoGain(observation, index, probe, loss, before = judge(observation).score) {
  const endpoint = observation.endpoints[index];
  if (endpoint.probes[probe].state !== 'ok' || isAnswer(endpoint, probe, loss)) return;
  const { score } = judge(losing(observation, index, probe, loss));
  expect(score ?? 0, `${probe} ${loss.reason ?? loss.cause}`).toBeLessThanOrEqual(before ?? 0);
}

describe('losing a probe never raises the score', () => {
  it('of any mix of traits and remotes', () => {
    const losses = fc.array(fc.constantFrom(...LOSSES), {
      minLength: PROBES.length,
      maxLength: PROBES.length,
    });
    fc.assert(
      fc.property(observations, losses, fc.nat(), (observation, chosen, remote) => {
        const before = judge(observation).score;
        const index = remote % observation.endpoints.length;
        for (const [at, probe] of PROBES.entries())
          expectNoGain(observation, index, probe, chosen[at], before);
      }),
      { numRuns: 50 },
    );
  });

  it.each(grave)('by lifting the poisoning cap (%#)', (trait) => {
    const observation = healthyObservation(trait);
    expect(judge(observation)).toMatchObject({
      score: 49,
      risk: 'high',
      caps: [{ id: 'poisoning', limit: 49 }],
    });
    for (const probe of ['handshake', 'tools', 'prompts']) {
      for (const loss of LOSSES) expectNoGain(observation, 0, probe, loss, 49);
    }
  });

  it('by dropping a dimension that earned nothing', () => {
    for (const { id, outcomes, sources } of DIMENSIONS) {
      const [worst] = Object.keys(outcomes).sort((a, b) => outcomes[a].points - outcomes[b].points);
      const options = OUTCOME_CASES[id][worst];
      const observation = healthyObservation({ ...options, tools: options.tools?.slice(0, 2) });
      const before = judge(observation).score;
      for (const probe of sources.filter((source) => PROBES.includes(source))) {
        for (const loss of [...MISSING, failed()]) expectNoGain(observation, 0, probe, loss, before);
      }
    }
  });
});

it('the order of tools changes nothing but the order of tools', () => {
  const pool = [poisonedTool(), null, ...traits.flatMap(({ tools = [] }) => tools.slice(0, 2))];
  const lists = fc
    .subarray(pool, { minLength: 2, maxLength: 10 })
    .chain((tools) => fc.tuple(fc.constant(tools), fc.shuffledSubarray(tools, { minLength: tools.length })));
  const sorted = (report) => ({ ...report, tools: report.tools.map((tool) => JSON.stringify(tool)).sort() });
  fc.assert(
    fc.property(lists, (orders) => {
      const [one, other] = orders.map((tools) => sorted(judge(healthyObservation({ tools }))));
      expect(other).toEqual(one);
    }),
    { numRuns: 30 },
  );
});

it('an exported observation replays to the same report', () => {
  fc.assert(
    fc.property(observations, (observation) => {
      const report = judge(observation);
      expect(judge(observationSchema.parse(JSON.parse(JSON.stringify(observation))))).toEqual(report);
      expect(reportSchema.parse(JSON.parse(JSON.stringify(report)))).toEqual(report);
    }),
    { numRuns: 30 },
  );
});

it('no JSON in place of a tool, a prompt or a document makes judging throw', () => {
  const keys = [
    'name',
    'description',
    'inputSchema',
    'outputSchema',
    'annotations',
    'type',
    'properties',
    '$ref',
  ];
  const junk = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.constantFrom('object', '#', '#/%', '\ud800\0'),
      tie('object'),
    ),
    object: fc.dictionary(fc.constantFrom(...keys, 'toString', 'arguments', 'uri'), tie('value'), {
      maxKeys: 5,
    }),
  }));
  fc.assert(
    fc.property(fc.array(junk.value, { minLength: 1, maxLength: 4 }), junk.object, (items, body) => {
      const [list, document] = [listed(items), { url: URL_OF_SERVER, body }];
      const observation = claimingAll({
        tools: list,
        prompts: list,
        resources: list,
        resourceMetadata: ok(document),
        issuerMetadata: ok({ issuer: '', document }),
        cards: ok([{ ...document, location: 'endpoint' }]),
      });
      const report = judge(JSON.parse(JSON.stringify(observation)));
      expect(report.dimensions.filter(({ state }) => state === 'errored')).toEqual([]);
    }),
  );
});

it('two nights of an unchanged server differ only in times and counts', () => {
  const night = (day) => {
    const { history } = OUTCOME_CASES.change_discipline.steady;
    const baselines = history.baselines.map((surface) => ({ ...surface, observedAt: daysLater(day - 1) }));
    const report = judge(
      healthyObservation({
        tools: [readTool()],
        observedAt: daysLater(day),
        history: { uptime: { runs: day, up: day }, baselines, changes: [] },
        probes: { timing: ok({ handshakeMs: 90 * day, medianMs: 30 * day }) },
      }),
    );
    for (const id of ['latency', 'uptime']) dimensionOf(report, id).evidence = null;
    return { ...report, observedAt: null, drift: { ...report.drift, since: null } };
  };
  expect(night(2)).toEqual(night(3));
});
