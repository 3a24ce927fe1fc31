import { describe, expect, it } from 'vitest';
import { MAX_KEPT_CHANGES } from '../../scoring/drift/next-history.js';
import { eventsOf, judge, nextHistory, surfaceOf } from '../../scoring/index.js';
import { historySchema } from '../../scoring/observation/history.js';
import {
  daysLater,
  deadEndpoint,
  execTool,
  failed,
  gatedEndpoint,
  handshake,
  healthyEndpoint,
  listed,
  observationOf,
  POISON,
  readTool,
  URL_OF_SERVER,
} from '../support/observations.js';
import { dimensionOf, messagesOf } from './report-parts.js';

const SECOND = `${URL_OF_SERVER}/2`;
const serving = (...tools) => healthyEndpoint({ tools });
const [PLAIN, ARMED] = [serving(readTool()), serving(readTool(), execTool())];

/** Judges one night after another, as the pipeline does. A night is its endpoints, or `{day, endpoints}`. */
function nights(...all) {
  let history = null;
  return all.map((night, index) => {
    const endpoints = [night.endpoints ?? night].flat();
    const observation = observationOf(endpoints, { observedAt: daysLater(night.day ?? index), history });
    const report = judge(observation);
    history = historySchema.parse(nextHistory(observation, report));
    return { ...report, history, events: eventsOf(observation, report) };
  });
}

const gains = (report) => messagesOf(report, 'capability_gained');
const discipline = (report) => dimensionOf(report, 'change_discipline').outcome;

it('is not assessed on a first night, and says so', () => {
  const [first, second] = nights(PLAIN, PLAIN);
  expect(first.drift).toEqual({ state: 'not_assessed', reason: expect.stringContaining('no earlier') });
  expect(second.drift).toEqual({ state: 'assessed', since: daysLater(0), level: 'none', changes: [] });
  expect(second.events).toEqual([]);
});

describe('an escalation', () => {
  it('is an event once, and a finding for 30 days', () => {
    const [, gained, next, last, after] = nights(
      PLAIN,
      ARMED,
      ARMED,
      { day: 31, endpoints: ARMED },
      { day: 32, endpoints: ARMED },
    );
    expect(gained.events).toMatchObject([{ url: URL_OF_SERVER, since: daysLater(0), level: 'escalation' }]);
    expect(gains(gained)).toEqual([
      expect.stringMatching(/^Seen on 2026-10-02, in tool run_command: .*exec/),
    ]);
    expect(next).toMatchObject({ events: [], drift: { level: 'none' }, findings: gained.findings });
    expect([gains(last), discipline(last)]).toEqual([gains(gained), 'silent_gain']);
    expect([gains(after), discipline(after), after.history.changes]).toEqual([[], 'steady', []]);
  });

  it('stays when it is undone, or the server goes down', () => {
    const [, , undone, down] = nights(PLAIN, ARMED, PLAIN, deadEndpoint());
    expect([gains(undone).length, gains(down).length]).toEqual([1, 1]);
  });

  it('stops costing points once a new version comes, but is still reported', () => {
    const probes = {
      ...ARMED.probes,
      handshake: handshake({ serverInfo: { name: 'parks', version: '1.1.0' } }),
    };
    const released = nights(PLAIN, ARMED, { ...ARMED, probes }).at(-1);
    expect([discipline(released), gains(released).length]).toEqual(['versioned', 1]);
  });

  it('is reported from a remote that is not the scored one', () => {
    const report = nights([PLAIN, { ...PLAIN, url: SECOND }], [PLAIN, { ...ARMED, url: SECOND }]).at(-1);
    expect(report).toMatchObject({
      url: URL_OF_SERVER,
      drift: { level: 'escalation' },
      events: [{ url: SECOND }],
    });
    expect(gains(report)).toHaveLength(1);
  });

  it('is not hidden by a new URL, nor by a spell without one', () => {
    const moved = nights(PLAIN, [], { ...ARMED, url: SECOND }).at(-1);
    expect([gains(moved).length, discipline(moved)]).toEqual([1, 'silent_gain']);
    expect(moved.history.baselines.map(({ url }) => url)).toEqual([SECOND]);
  });

  it.each([
    ['breaking changes', (index) => readTool(`list_lakes_${index}`)],
    [
      'lesser escalations',
      (index) =>
        readTool('list_lakes', { description: `Lists lakes from https://${'x'.repeat(index + 1)}.org/a` }),
    ],
  ])('is not flushed by %s', (_kind, noise) => {
    const noisy = Array.from({ length: MAX_KEPT_CHANGES + 2 }, (_, index) =>
      serving(readTool(), execTool(), noise(index)),
    );
    const last = nights(PLAIN, ARMED, ...noisy, noisy.at(-1)).at(-1);
    expect(last.history.changes).toHaveLength(MAX_KEPT_CHANGES);
    expect(gains(last)).toContainEqual(expect.stringContaining('run_command'));
  });
});

describe.each([
  ['an outage', deadEndpoint({ cause: 'server_error' })],
  ['a gate', gatedEndpoint()],
  ['a failed list', healthyEndpoint({ probes: { tools: failed() } })],
  ['an empty list', serving()],
  ['a 429', healthyEndpoint({ tools: [readTool('list_lakes')], probes: { cards: failed('throttled') } })],
])('%s', (_kind, bad) => {
  it('raises no drift, and moves no baseline', () => {
    const [first, during, back] = nights(ARMED, bad, ARMED);
    expect(during).toMatchObject({ drift: { state: 'not_assessed' }, events: [] });
    expect(during.history.baselines).toEqual(first.history.baselines);
    expect(back.drift).toMatchObject({ level: 'none', since: daysLater(0) });
  });

  it('hides no change made meanwhile', () => {
    expect(nights(PLAIN, bad, ARMED).at(-1).drift.level).toBe('escalation');
  });
});

it('a server that was empty from the start is compared when it fills', () => {
  expect(nights(serving(), ARMED).at(-1).drift.level).toBe('escalation');
});

it('a night spoilt by our fault leaves its change for the next', () => {
  const spoilt = { ...ARMED, probes: { ...ARMED.probes, cards: failed('internal') } };
  const [, during, after] = nights(PLAIN, spoilt, ARMED);
  expect([during.events.length, after.events.length]).toEqual([0, 1]);
});

it('prompts that could not be read keep their baseline', () => {
  const withPrompts = (prompts) =>
    healthyEndpoint({
      probes: { handshake: handshake({ capabilities: { tools: {}, prompts: {} } }), prompts },
    });
  const prompt = (description) => withPrompts(listed([{ name: 'plan_trip', description }]));
  const [, unread, poisoned] = nights(prompt('Plans a trip.'), withPrompts(failed()), prompt(POISON));
  expect([unread.drift.level, poisoned.drift.level]).toEqual(['none', 'escalation']);
});

it('there is no surface unless the tools were read', () => {
  const observation = observationOf([PLAIN]);
  expect(surfaceOf(observation, PLAIN)).toMatchObject({
    serverVersion: '1.0.0',
    tools: [readTool()],
    prompts: [],
  });
  expect(surfaceOf(observation, healthyEndpoint({ probes: { tools: failed('too_large') } }))).toBeNull();
});
