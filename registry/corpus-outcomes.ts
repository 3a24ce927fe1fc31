import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { digestJson } from '../scoring/digest.js';
import { PROBE_TITLES } from '../scoring/engine/sources.js';
import { judge } from '../scoring/index.js';
import { type Observation, observationSchema } from '../scoring/observation/observation.js';
import type { Report } from '../scoring/report.js';
import type { CorpusOutcomes } from './pins.js';

const serverSchema = z.object({ server: z.string(), tools: z.array(z.unknown()) });

/** Judges every tool list of `tools.jsonl` in the corpus folder. */
export function corpusOutcomes(corpus: string): CorpusOutcomes {
  const lines = readFileSync(join(corpus, 'tools.jsonl'), 'utf8').split('\n').filter(Boolean);
  const counts = new Map<string, number>();
  const digests = lines.map((line) => {
    const report = judge(observationOfTools(serverSchema.parse(JSON.parse(line))));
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

/** The corpus holds tool lists alone, so nothing else is observed. */
function observationOfTools({ server, tools }: z.infer<typeof serverSchema>): Observation {
  const unclaimed = Object.keys(PROBE_TITLES).map((id) => [id, { state: 'missing', reason: 'not_claimed' }]);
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
