import { describe, expect, it } from 'vitest';
import { judge, nextHistory } from '../../scoring/index.js';
import {
  failed,
  gatedObservation,
  handshake,
  healthyObservation,
  listed,
  oauthProbes,
  ok,
  readTool,
  URL_OF_SERVER,
} from '../support/observations.js';
import { OUTCOME_CASES } from './outcome-cases.js';
import { dimensionOf } from './report-parts.js';

const totals = ({ score, ceiling, coverage, band }) => ({ score, ceiling, coverage, band });
const secondNight = (first, uptime = { runs: 1, up: 1 }) => ({
  ...first,
  history: { ...nextHistory(first, judge(first)), uptime },
});

describe('history', () => {
  const unlisted = {
    probes: { handshake: handshake({ capabilities: { tools: {}, prompts: {} } }), prompts: failed() },
  };
  const servers = [...Object.values(OUTCOME_CASES).flatMap((cases) => Object.values(cases)), unlisted]
    .filter(({ history }) => !history)
    .map((options) => healthyObservation(options));

  it('leaves the score of every unchanged server that stays up as it was', () => {
    for (const first of [...servers, gatedObservation()]) {
      expect(totals(judge(secondNight(first)))).toEqual(totals(judge(first)));
    }
  });

  it('lowers the score of one that was often down, by what its fix would gain', () => {
    const first = healthyObservation();
    const report = judge(secondNight(first, { runs: 10, up: 5 }));
    const { gain } = report.fixes.find(({ dimension }) => dimension === 'uptime');
    expect(report.score).toBeLessThan(judge(first).score);
    expect(Math.abs(report.score + gain - judge(first).score)).toBeLessThanOrEqual(1);
  });
});

describe('what the specification allows costs nothing', () => {
  const draft4 = {
    $schema: 'http://json-schema.org/draft-04/schema#',
    type: 'object',
    properties: { size: { type: 'number', minimum: 0, exclusiveMinimum: true } },
  };
  const machines = oauthProbes({
    issuer: {
      grant_types_supported: ['client_credentials'],
      authorization_endpoint: undefined,
      code_challenge_methods_supported: undefined,
      client_id_metadata_document_supported: undefined,
    },
  });
  const session = {
    handshake: handshake({ sessionIssued: true }),
    unknownSession: ok({ kind: 'rpc_error', httpStatus: 400 }),
  };
  const lettingIn = (protocolVersion) => ({
    probes: {
      handshake: handshake({ era: 'legacy', protocolVersion }),
      foreignOrigin: ok({ kind: 'result', httpStatus: 200 }),
    },
  });
  const declaring = (capability, lists) => ({
    probes: { handshake: handshake({ capabilities: { tools: {}, [capability]: {} } }), ...lists },
  });

  it.each([
    ['a draft-04 schema', 'schema_validity', { tools: [readTool('list_parks', { inputSchema: draft4 })] }, 4],
    [
      'but not a faulty one',
      'schema_validity',
      { tools: [readTool('list_parks', { inputSchema: { ...draft4, required: 'size' } })] },
      0,
    ],
    ['an issuer of client credentials', 'issuer_metadata', { probes: machines }, 4],
    ['which needs no PKCE', 'pkce', { probes: machines }, null],
    ['and registers no stranger', 'client_registration', { probes: machines }, null],
    [
      'metadata for the whole origin',
      'resource_metadata',
      { probes: oauthProbes({ resource: { resource: 'https://mcp.example.com' } }) },
      4,
    ],
    ['400 for a session that was never issued', 'sessions', { probes: session }, 4],
    [
      'names that differ in case',
      'tool_names',
      { tools: [readTool('list_parks'), readTool('List_Parks')] },
      4,
    ],
    ['no prompts', 'prompt_contract', declaring('prompts', { prompts: listed([]) }), null],
    [
      'no resources',
      'resource_contract',
      declaring('resources', { resources: listed([]), resourceTemplates: listed([]) }),
      null,
    ],
    ['any Origin before the rule', 'origin_check', lettingIn('2025-06-18'), null],
    ['but not since', 'origin_check', lettingIn('2025-11-25'), 0],
  ])('%s', (_case, id, options, points) => {
    const result = dimensionOf(judge(healthyObservation(options)), id);
    expect(result.points).toBe(points);
    expect(result.state).toBe(points === null ? 'excluded' : 'judged');
  });
});

it("blames a card's naming convention only for what renaming would fix", () => {
  const taking = (name, parameters) =>
    readTool(name, {
      inputSchema: {
        type: 'object',
        properties: Object.fromEntries(parameters.map((one) => [one, { type: 'string' }])),
        required: parameters,
      },
    });
  const messageFor = (cardTools) => {
    const body = { serverInfo: { name: 'parks', version: '1.0.0' }, tools: cardTools };
    const cards = ok([{ url: `${URL_OF_SERVER}/server-card`, location: 'endpoint', body }]);
    const { findings } = judge(
      healthyObservation({ tools: [taking('find', ['parkId']), taking('book', ['day'])], probes: { cards } }),
    );
    return findings.find(({ code }) => code === 'server_card_schema_drifted').message;
  };
  expect(messageFor([taking('find', ['park_id']), taking('book', ['day'])])).toContain(
    'One naming convention is the cause',
  );
  const mixed = messageFor([taking('find', ['park_id']), taking('book', ['week'])]);
  expect(mixed).not.toContain('is the cause');
  expect(mixed).toMatch(/Renaming would fix some of it, on find .* but not the rest, on book\./);
});
