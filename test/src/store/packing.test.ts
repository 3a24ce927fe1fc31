import { expect, it } from 'vitest';
import { judge, nextHistory } from '../../../scoring/index.js';
import { Blobs } from '../../../src/store/blobs.js';
import { packReport, unpackReport } from '../../../src/store/packing/report.js';
import {
  daysLater,
  deadObservation,
  execTool,
  gatedObservation,
  healthyEndpoint,
  healthyObservation,
  observationOf,
} from '../../support/observations.js';

const first = healthyObservation();
const nextNight = (endpoint) =>
  observationOf([endpoint], { observedAt: daysLater(1), history: nextHistory(first, judge(first)) });

it.each([
  ['a first night', first],
  ['an unchanged night', nextNight(healthyEndpoint())],
  ['a night of change', nextNight(healthyEndpoint({ tools: [execTool()] }))],
  ['a gated server', gatedObservation()],
  ['a dead server', deadObservation()],
])('gives back the report of %s as the same text', (_title, observation) => {
  const report = judge(observation);
  const blobs = new Blobs();
  const row = packReport(report, blobs);
  expect(JSON.stringify(unpackReport({ ...row, body: blobs.unsaved[0].body }))).toBe(JSON.stringify(report));
});
