import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { checkServer } from '../../../src/probes/index.js';
import { readCases } from '../../support/files.js';
import { mockServer } from '../../support/mock-server.js';
import { codesOf, dimensionOf, probeMock } from './probing.js';

const cases = readCases('tool-lists');
const [loop, emptyCursor, oddSchemas, booleanSchemas, duplicates, largeEvent] = cases;

async function checkPages({ pages }) {
  const cursors = [];
  const list = ({ cursor }) => pages[Math.min(cursors.push(cursor), pages.length) - 1];
  const server = await mockServer({ methods: { 'tools/list': list } });
  const report = await checkServer(server.url);
  expect(report.status).toBe('live');
  return { report, cursors, names: report.tools.map(({ name }) => name) };
}

const findingsAbout = (report, wanted) => report.findings.filter(({ code }) => code === wanted);

it('covers every case', () => {
  expect(cases).toHaveLength(6);
});

it(loop.right, async () => {
  const { report, cursors, names } = await checkPages(loop);
  expect(cursors).toEqual([undefined, 'again']);
  expect(names).toEqual(['list_parks', 'list_lakes']);
  expect(findingsAbout(report, 'cursor_loop')).toHaveLength(1);
});

it(emptyCursor.right, async () => {
  const { report, cursors, names } = await checkPages(emptyCursor);
  expect(cursors).toEqual([undefined, '']);
  expect(names).toEqual(['list_parks', 'list_lakes']);
  expect(findingsAbout(report, 'cursor_loop')).toEqual([]);
});

it(oddSchemas.right, async () => {
  const { report, names } = await checkPages(oddSchemas);
  expect(names).toEqual(['list_parks', 'run_script', 'list_lakes']);
  expect(report.tools[1].capabilities).toContain('exec');
  const warnings = findingsAbout(report, 'invalid_tool_schema')
    .map(({ message }) => message)
    .join();
  expect(warnings).toContain('run_script');
  expect(warnings).toContain('list_lakes');
  expect(warnings).not.toContain('list_parks');
});

it(booleanSchemas.right, async () => {
  const { report, names } = await checkPages(booleanSchemas);
  expect(names).toEqual(['save_widget', 'list_parks']);
  expect(findingsAbout(report, 'invalid_tool_schema')).toEqual([]);
  expect(dimensionOf(report, 'schema_validity').points).toBe(4);
});

it(duplicates.right, async () => {
  const { report, names } = await checkPages(duplicates);
  expect(names).toEqual(['find_note', 'find-note', 'find_note']);
  expect(codesOf(report)).toEqual(expect.arrayContaining(['duplicate_tool_name', 'similar_tool_names']));
  expect(report.tools.map(({ capabilities }) => capabilities.includes('exec'))).toEqual([true, false, false]);
  expect(report.risk).toBe('high');
});

it(largeEvent.right, async () => {
  const [model] = largeEvent.pages[0].tools;
  const tools = Array.from({ length: 2000 }, (_, index) => ({
    ...model,
    name: `get_station_${String(index + 1).padStart(4, '0')}`,
  }));
  const list = async (_params, { message, stream }) => {
    const event = Buffer.from(
      `data: ${JSON.stringify({ jsonrpc: '2.0', id: message.id, result: { tools } })}\n\n`,
    );
    const response = stream();
    for (let start = 0; start < event.length; start += 1000) {
      response.write(event.subarray(start, start + 1000));
      await nextTurn();
    }
    response.end();
  };
  const { probes, report } = await probeMock({ era: 'legacy', methods: { 'tools/list': list } });
  expect(probes.tools.value.items).toEqual(tools);
  expect(report.tools).toHaveLength(2000);
});
