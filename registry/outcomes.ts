import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { isObject } from '../json/values.js';
import { digestJson } from '../scoring/digest.js';
import { judge } from '../scoring/index.js';
import { observationSchema, type RecordedObservation } from '../scoring/observation/observation.js';
import { PROBE_IDS } from '../scoring/observation/probes.js';
import type { Report } from '../scoring/report.js';
import { PACKAGE_ROOT } from './check.js';
import type { PinnedOutcomes } from './pins.js';

/** About as many as a real server has. */
const TOOLS_A_SAMPLE = 10;

const serverSchema = z.object({ server: z.string(), tools: z.array(z.unknown()) });

/** Judges every tool list of `tools.jsonl` in the corpus folder. */
export function corpusOutcomes(corpus: string): PinnedOutcomes {
  return outcomesOf(
    rowsOf(join(corpus, 'tools.jsonl')).map((row) => observationOfTools(serverSchema.parse(row))),
  );
}

/** Judges what the repository holds: a case of each outcome of each dimension, and the labelled tools. */
export function sampleOutcomes(cases: unknown): PinnedOutcomes {
  const sets = join(PACKAGE_ROOT, 'labeled-sets');
  const tools = readdirSync(sets, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .sort()
    .flatMap((name) => rowsOf(join(sets, name)))
    .flatMap((row) => (isObject(row) && row.tool !== undefined ? [row.tool] : []));
  const lists = Array.from({ length: Math.ceil(tools.length / TOOLS_A_SAMPLE) }, (_, index) =>
    tools.slice(index * TOOLS_A_SAMPLE, (index + 1) * TOOLS_A_SAMPLE),
  );
  return outcomesOf([
    ...z.array(observationSchema).parse(cases),
    ...lists.map((list) => observationOfTools({ server: 'sample', tools: list })),
  ]);
}

function rowsOf(path: string): unknown[] {
  return readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

function outcomesOf(observations: readonly RecordedObservation[]): PinnedOutcomes {
  const counts = new Map<string, number>();
  const digests = observations.map((observation) => {
    const report = judge(observation);
    for (const key of outcomesIn(report)) counts.set(key, (counts.get(key) ?? 0) + 1);
    return digestJson({ ...report, method: null });
  });
  const sorted = [...counts].sort(([a], [b]) => (a < b ? -1 : 1));
  return { digest: digestJson(digests), counts: Object.fromEntries(sorted) };
}

function outcomesIn({ dimensions, tools, findings }: Report): string[] {
  const labels = (tools ?? []).flatMap((tool) => [tool.effect, ...tool.capabilities, ...tool.flags]);
  return [
    ...dimensions.flatMap(({ id, outcome }) => (outcome ? `${id}.${outcome}` : [])),
    ...labels.map((label) => `label.${label}`),
    ...new Set(findings.map(({ code }) => `finding.${code}`)),
  ];
}

/** A tool list, and nothing else observed. */
function observationOfTools({ server, tools }: z.infer<typeof serverSchema>): RecordedObservation {
  const unclaimed = PROBE_IDS.map((id) => [id, { state: 'missing', reason: 'not_claimed' }]);
  const handshake = {
    era: 'modern',
    transport: 'stdio',
    protocolVersion: '2026-07-28',
    serverInfo: null,
    capabilities: { tools: {} },
    sessionIssued: false,
  };
  const probes = {
    ...Object.fromEntries(unclaimed),
    handshake: { state: 'ok', value: handshake },
    tools: { state: 'ok', value: { items: tools, pages: 1, cursorLoop: false } },
  };
  return observationSchema.parse({
    format: 1,
    name: server,
    observedAt: new Date(0).toISOString(),
    listing: null,
    endpoints: [
      { probed: true, url: null, declaredTransport: null, sharedOrigin: false, authenticated: false, probes },
    ],
    history: null,
  });
}
