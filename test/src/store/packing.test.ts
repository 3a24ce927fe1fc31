import { expect, it } from 'vitest';
import { judge, nextHistory } from '../../../scoring/index.js';
import { Blobs } from '../../../src/store/blobs.js';
import { packReport, restoreReport, unpackReport } from '../../../src/store/packing/report.js';
import { changeReportText } from '../../../src/store/packing/report-text.js';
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
  const { body } = blobs.unsaved[0];
  expect(JSON.stringify(unpackReport({ ...row, body }))).toBe(JSON.stringify(report));
  expect(changeReportText(body, (outline) => restoreReport(outline, row))).toBe(JSON.stringify(report));
  // Stores hold reports from before their parts were marked, which must not pass for changed.
  expect(row.digest).toBe(new Blobs().put(JSON.parse(body)));
});

it("passes a report's tools and evidence on without parsing them", () => {
  const blobs = new Blobs();
  packReport(judge(nextNight(healthyEndpoint({ tools: [execTool()] }))), blobs);
  const outlines = [];
  changeReportText(blobs.unsaved[0].body, (outline) => outlines.push(outline) && outline);
  expect(blobs.unsaved[0].body).toContain('"evidence"');
  expect(JSON.stringify({ ...outlines[0], drift: null })).not.toContain('"evidence"');
});
