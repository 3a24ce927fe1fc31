import { describe, expect, it } from 'vitest';
import { DIMENSIONS } from '../../scoring/dimensions/index.js';
import { defineDimension } from '../../scoring/engine/define-dimension.js';
import { bandOf } from '../../scoring/engine/formula.js';
import { serverOf } from '../../scoring/engine/remotes.js';
import { scoreEndpoint } from '../../scoring/engine/score-endpoint.js';
import { Subject } from '../../scoring/engine/subject.js';
import { judge, ourFault } from '../../scoring/index.js';
import {
  deadEndpoint,
  deadObservation,
  execTool,
  failed,
  gatedEndpoint,
  gatedObservation,
  handshake,
  healthyEndpoint,
  healthyObservation,
  listed,
  listing,
  missing,
  oauthProbes,
  observationOf,
  ok,
  poisonedTool,
  readTool,
  URL_OF_SERVER,
  unprobedEndpoint,
} from '../support/observations.js';
import { OUTCOME_CASES } from './outcome-cases.js';
import { dimensionOf, messagesOf } from './report-parts.js';

const SECOND = `${URL_OF_SERVER}/2`;
const withProbes = (probes) => healthyObservation({ probes });
const NO_SCORE = { score: null, ceiling: null, coverage: null, band: null, fixes: [] };

describe('statuses', () => {
  const npm = { registryType: 'npm', identifier: 'parks', transport: 'stdio', environmentVariables: [] };
  const unlisted = (packages) => observationOf([], { listing: listing({ remotes: [], packages }) });

  it.each([
    [healthyObservation({ tools: [] }), 'empty', undefined, 'nothing_listed'],
    [withProbes({ tools: failed('throttled') }), 'throttled', undefined, 'throttled'],
    [withProbes({ cards: failed('throttled') }), 'throttled', undefined, 'throttled'],
    [deadObservation({ cause: 'private_address' }), 'not_probed', 'private_address', 'not_probed'],
    [deadObservation({ cause: 'opted_out' }), 'not_probed', 'opted_out', 'not_probed'],
    [observationOf([unprobedEndpoint('templated_url')]), 'not_probed', 'templated_url', 'not_probed'],
    [unlisted([npm]), 'not_probed', 'package_only', 'not_probed'],
    [unlisted([]), 'not_probed', 'no_endpoint', 'not_probed'],
  ])('%#: no score, and a finding that says why', (observation, status, reason, code) => {
    const report = judge(observation);
    expect([report.status, report.reason]).toEqual([status, reason]);
    expect(report).toMatchObject(NO_SCORE);
    if (status !== 'throttled') expect(report.risk).toBe('unknown');
    expect(messagesOf(report, code)).toEqual([expect.stringMatching(/\w/)]);
  });

  it.each([
    gatedObservation(),
    withProbes({ ...oauthProbes(), tools: failed('auth_required') }),
    withProbes({ handshake: failed('payment_required') }),
  ])('%#: a gate has a score but no band, and is not counted as a failure', (observation) => {
    const report = judge(observation);
    expect(report).toMatchObject({ status: 'auth_required', band: null, tools: null, risk: 'unknown' });
    expect(report.score).toBeGreaterThan(0);
    expect(dimensionOf(report, 'tool_listing').state).toBe('unobserved');
    expect(report.findings.map(({ code }) => code)).toEqual(['auth_required']);
  });

  it('a failed tool list is live, capped, and not an empty list', () => {
    const report = judge(withProbes({ tools: failed('rpc_error', { rpcCode: -32601 }) }));
    expect(report).toMatchObject({ status: 'live', tools: null, risk: 'unknown', band: 'weak' });
    expect(dimensionOf(report, 'tool_listing')).toMatchObject({ state: 'judged', points: 0 });
    expect(report.ceiling).toBeLessThanOrEqual(49);
  });

  it('open lists with gated calls are live', () => {
    expect(judge(withProbes({ unknownTool: failed('auth_required') })).status).toBe('live');
  });
});

describe('the formula', () => {
  it('gives score, ceiling and coverage from the weights', () => {
    const report = judge(withProbes({ timing: missing(), foreignOrigin: failed() }));
    const weightOf = (test) =>
      DIMENSIONS.filter(({ id }) => test(id)).reduce((sum, { weight }) => sum + weight, 0);
    const total = weightOf((id) => dimensionOf(report, id).state !== 'excluded');
    const [unseen, lost] = [weightOf((id) => id === 'latency'), weightOf((id) => id === 'origin_check')];
    expect(report.score).toBe(Math.round((100 * (total - unseen - lost)) / total));
    expect(report.ceiling).toBe(Math.round((100 * (total - lost)) / total));
    expect(report.coverage).toBeCloseTo(1 - unseen / total, 2);
  });

  it('has bands from 80 and from 50', () => {
    expect([80, 79, 50, 49].map(bandOf)).toEqual(['strong', 'mixed', 'mixed', 'weak']);
  });

  it('caps unread prompts, but not their ceiling, nor a server that has none', () => {
    const declared = handshake({ capabilities: { tools: {}, prompts: {} } });
    const unread = judge(withProbes({ handshake: declared, prompts: missing() }));
    expect(unread).toMatchObject({ score: 49, ceiling: 100, caps: [{ id: 'text_unread' }] });
    const none = judge(
      withProbes({ handshake: declared, prompts: failed('rpc_error', { rpcCode: -32601 }) }),
    );
    expect(none).toMatchObject({ band: 'strong', caps: [] });
  });
});

describe('fixes', () => {
  it('come in order of the score to gain, and add up to it', () => {
    const report = judge(
      healthyObservation({ tools: [readTool('list_parks', { annotations: {}, outputSchema: undefined })] }),
    );
    expect(report.fixes.map(({ dimension }) => dimension)).toEqual(['annotations_present', 'output_schemas']);
    expect(report.score + report.fixes[0].gain + report.fixes[1].gain).toBeCloseTo(100, 0);
  });

  it('credit the fix that lifts a cap', () => {
    const { fixes } = judge(healthyObservation({ tools: [poisonedTool()] }));
    expect(fixes[0].dimension).toBe('poisoning');
    expect(fixes[0].gain).toBeGreaterThan(40);
  });

  it('are one for a dead server', () => {
    expect(judge(deadObservation()).fixes.map(({ dimension }) => dimension)).toEqual(['handshake']);
  });
});

describe('several remotes', () => {
  it('are each reported, and the best is scored', () => {
    const report = judge(observationOf([deadEndpoint({ url: SECOND }), healthyEndpoint()]));
    expect(report).toMatchObject({ url: URL_OF_SERVER, status: 'live', score: 100, risk: 'low' });
    expect(report.remotes).toMatchObject([
      { status: 'unreachable', toolCount: null },
      { status: 'live', toolCount: 2 },
    ]);
    expect(messagesOf(report, 'remote_down')).toEqual([expect.stringContaining(SECOND)]);
  });

  it('share their risk, with a quote for it and a finding when their tools differ', () => {
    const other = healthyEndpoint({ url: SECOND, tools: [readTool(), execTool()] });
    const report = judge(observationOf([healthyEndpoint({ tools: [readTool()] }), other]));
    expect(report).toMatchObject({ url: URL_OF_SERVER, risk: 'high', capabilities: ['exec'] });
    expect(messagesOf(report, 'remote_tools_differ')).toEqual([expect.stringContaining('run_command')]);
    expect(messagesOf(report, 'remote_capability')).toEqual([
      expect.stringMatching(/is exec: ".+" \(rule \w+ at \//),
    ]);
  });

  it('do not differ by the order of their tools', () => {
    const tools = [readTool(), execTool()];
    const endpoints = [
      healthyEndpoint({ tools }),
      healthyEndpoint({ url: SECOND, tools: tools.toReversed() }),
    ];
    expect(messagesOf(judge(observationOf(endpoints)), 'remote_tools_differ')).toEqual([]);
  });

  it('are not called low risk while one is unread', () => {
    expect(judge(observationOf([healthyEndpoint(), gatedEndpoint({ url: SECOND })])).risk).toBe('unknown');
  });

  it('are not called dead while one answers', () => {
    const empty = healthyEndpoint({ url: SECOND, probes: { tools: listed([]) } });
    expect(judge(observationOf([deadEndpoint(), empty])).status).toBe('empty');
  });
});

describe('our fault is not their fault', () => {
  const scoreWith = (definition) => {
    const observation = healthyObservation();
    const subject = new Subject(serverOf(observation, []), observation.endpoints[0]);
    const trial = defineDimension({ ...DIMENSIONS[0], reads: ['timing'], ...definition });
    const scoring = scoreEndpoint(subject, [trial, ...DIMENSIONS.slice(1)]);
    return { scoring, fault: ourFault(observation, { ...scoring, status: 'live', url: URL_OF_SERVER }) };
  };

  it('a dimension is handed only what it declared, and one that throws costs the score', () => {
    const { scoring, fault } = scoreWith({ judge: (inputs) => ({ outcome: inputs.handshake.era }) });
    expect(scoring).toMatchObject(NO_SCORE);
    expect(scoring.dimensions.filter(({ state }) => state === 'errored')).toMatchObject([
      { id: 'handshake', points: null },
    ]);
    expect(fault).toContain('handshake');
  });

  it('an outcome that is not in its table is an error, not a zero', () => {
    expect(scoreWith({ judge: () => ({ outcome: 'other' }) }).fault).toContain(
      'other is not one of its outcomes',
    );
  });

  it('points over a zero point are an error', () => {
    const observation = deadObservation();
    const subject = new Subject(serverOf(observation, []), observation.endpoints[0]);
    const lax = { ...DIMENSIONS.find(({ id }) => id === 'repository'), zeroPoint: 0 };
    expect(scoreEndpoint(subject, [lax]).dimensions[0].state).toBe('errored');
  });

  it('a throw outside any dimension costs only that report', () => {
    const observation = withProbes({ cards: ok(null) });
    const report = judge(observation);
    expect(report).toMatchObject({ ...NO_SCORE, status: 'live', risk: 'unknown' });
    expect(ourFault(observation, report)).toContain('threw');
  });

  it.each([deadObservation({ cause: 'local_network' }), withProbes({ cards: failed('internal') })])(
    '%#: our outage gives no score and no accusation',
    (observation) => {
      const report = judge(observation);
      expect(report).toMatchObject(NO_SCORE);
      expect(report.findings.map(({ code }) => code)).toEqual(['our_fault']);
      expect(ourFault(observation, report)).toContain('on our side');
    },
  );

  it('an outage at a second remote counts only if we could read that remote before', () => {
    const endpoints = [deadEndpoint({ cause: 'local_network' }), healthyEndpoint({ url: SECOND })];
    expect(judge(observationOf(endpoints)).score).toBe(100);
    const { history } = OUTCOME_CASES.change_discipline.steady;
    expect(judge(observationOf(endpoints, { history })).score).toBeNull();
  });

  it('their failure is not ours', () => {
    expect(ourFault(deadObservation(), judge(deadObservation()))).toBeNull();
  });
});
