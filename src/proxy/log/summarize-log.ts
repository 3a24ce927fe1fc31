import { z } from 'zod';
import { tryParseJson } from '../../../json/values.js';
import { LEVELS, type Level, worstLevel } from '../../../scoring/diff/index.js';
import { InputError } from '../../common/errors.js';
import { sourceName } from '../../common/files/read-text.js';
import { textChunks, textLines } from '../../common/files/text-chunks.js';
import { DECISIONS, type Decision } from '../guard/verdict.js';
import { MAX_UNREAD_BYTES } from '../limits.js';
import { FleetTally, type RefusedRequests, type ServerUse } from './fleet-tally.js';

const originSchema = z.object({
  server: z.string().nullish(),
  user: z.string().optional(),
  host: z.string().optional(),
});

const entrySchema = z.discriminatedUnion('event', [
  originSchema.extend({ event: z.literal('start'), upstream: z.string().optional() }),
  z.object({ event: z.literal('catalog_check'), session: z.string().optional() }),
  z.object({ event: z.literal('forward'), session: z.string(), request: z.number(), tool: z.string() }),
  originSchema.extend({
    event: z.literal('decision'),
    method: z.string().nullish(),
    session: z.string().nullish(),
    request: z.number().optional(),
    tool: z.string().nullish(),
    decision: z.enum(DECISIONS),
    latency_ms: z.number(),
    reason: z.string(),
    warnings: z.array(z.string()).optional(),
  }),
  z.object({
    event: z.literal('catalog_drift'),
    tool: z.string().nullable(),
    kind: z.string(),
    level: z.enum(LEVELS),
  }),
  z.object({
    event: z.literal('summary'),
    session: z.string().optional(),
    reason: z.string().optional(),
    drift_detected: z.boolean().nullable(),
  }),
]);

type Entry = z.infer<typeof entrySchema>;

export interface ToolSummary extends Record<Decision, number> {
  readonly tool: string;
  readonly calls: number;
  /** Calls that went up, and of which the log tells no end. */
  readonly unfinished: number;
  readonly medianMs: number | null;
  readonly p95Ms: number | null;
  /** How many lines name each reason or warning, `ok` aside. */
  readonly reasons: Record<string, number>;
  readonly drift: { readonly kinds: string[]; readonly level: Level } | null;
}

export interface LogSummary {
  readonly tools: ToolSummary[];
  readonly servers?: ServerUse[];
  readonly refused?: RefusedRequests[];
  /** Of every method, not only tool calls. */
  readonly decisions: Record<Decision, number>;
  /** `open` counts those with no summary yet. */
  readonly sessions: { clean: number; drifted: number; unchecked: number; open: number };
  /** `null` when none was seen, but not every session was checked. */
  readonly driftDetected: boolean | null;
  readonly skippedLines: number;
}

class ToolTally {
  readonly decisions = noDecisions();
  readonly latencies: number[] = [];
  readonly reasons = new Map<string, number>();
  readonly underWay = new Set<string>();
  readonly drifts = new Map<string, { kind: string; level: Level }>();

  add(entry: Entry): void {
    if (entry.event === 'catalog_drift') this.drifts.set(`${entry.kind} ${entry.level}`, entry);
    if (entry.event === 'forward') this.underWay.add(`${entry.session} ${entry.request}`);
    if (entry.event !== 'decision') return;
    this.decisions[entry.decision]++;
    for (const code of new Set([entry.reason, ...(entry.warnings ?? [])])) {
      if (code !== 'ok') this.reasons.set(code, (this.reasons.get(code) ?? 0) + 1);
    }
    if (entry.decision === 'retry') return;
    this.underWay.delete(`${entry.session} ${entry.request}`);
    this.latencies.push(entry.latency_ms);
  }

  summary(tool: string): ToolSummary {
    const sorted = Float64Array.from(this.latencies).sort();
    const percentile = (share: number) => sorted[Math.ceil(sorted.length * share) - 1] ?? null;
    const drifts = [...this.drifts.values()];
    return {
      tool,
      calls: sorted.length + this.underWay.size,
      ...this.decisions,
      unfinished: this.underWay.size,
      medianMs: percentile(0.5),
      p95Ms: percentile(0.95),
      reasons: Object.fromEntries([...this.reasons].sort(([, one], [, other]) => other - one)),
      drift:
        drifts.length > 0
          ? { kinds: [...new Set(drifts.map(({ kind }) => kind))], level: worstLevel(drifts) }
          : null,
    };
  }
}

/** Sums up one audit log or several, by server and by tool, the busiest first. Lines that are not the proxy's are counted and skipped. */
export async function summarizeLog(
  paths: string | readonly string[],
  stdin?: AsyncIterable<Buffer | string>,
): Promise<Required<LogSummary>> {
  const fleet = new FleetTally();
  const tallies = new Map<string, ToolTally>();
  const decisions = noDecisions();
  const sessions = { clean: 0, drifted: 0, unchecked: 0 };
  const unended = new Set<string>();
  const lines = { skipped: 0, drift: 0 };
  for await (const entry of entriesOf(paths, stdin)) {
    if (entry) addToFleet(fleet, entry);
    else lines.skipped++;
    if (entry?.event === 'decision') decisions[entry.decision]++;
    if (entry?.event === 'catalog_drift') lines.drift++;
    if (entry && 'session' in entry && entry.session)
      unended[entry.event === 'summary' ? 'delete' : 'add'](entry.session);
    // A client that tries one era and then the other leaves a session in which nothing could be called.
    if (entry?.event === 'summary' && entry.reason !== 'no_handshake')
      sessions[statusOf(entry.drift_detected)]++;
    if (!entry || !('tool' in entry) || typeof entry.tool !== 'string') continue;
    const tally = tallies.get(entry.tool) ?? new ToolTally();
    tallies.set(entry.tool, tally);
    tally.add(entry);
  }

  const tools = [...tallies].map(([tool, tally]) => tally.summary(tool));
  tools.sort((one, other) => other.calls - one.calls || (one.tool < other.tool ? -1 : 1));
  const withoutDrift = sessions.clean > 0 && sessions.unchecked + unended.size === 0 ? false : null;
  const driftDetected = lines.drift + sessions.drifted > 0 || withoutDrift;
  return {
    tools,
    ...fleet.summary(),
    decisions,
    sessions: { ...sessions, open: unended.size },
    driftDetected,
    skippedLines: lines.skipped,
  };
}

function addToFleet(fleet: FleetTally, entry: Entry): void {
  if (entry.event !== 'start' && entry.event !== 'decision') return;
  const origin = { server: entry.server ?? null, user: entry.user, host: entry.host };
  const isFinal = entry.event === 'decision' && entry.decision !== 'retry';
  fleet.addLine(origin, isFinal && typeof entry.tool === 'string');
  if (isFinal && entry.decision === 'block')
    fleet.addBlock(origin, entry.tool ?? entry.method ?? null, entry.reason);
}

/** The entries of each file in turn, with `undefined` for a line that is not one. */
async function* entriesOf(
  paths: string | readonly string[],
  stdin?: AsyncIterable<Buffer | string>,
): AsyncGenerator<Entry | undefined> {
  const distinct = new Set([paths].flat());
  for (const path of distinct) {
    const lines = { read: 0, skipped: 0 };
    // Older logs name the server only on their `start` line.
    let started: string | undefined;
    for await (const line of linesOf(path, distinct.size === 1 || path === '-' ? stdin : undefined)) {
      const entry = entrySchema.safeParse(tryParseJson(line)).data;
      lines[entry ? 'read' : 'skipped']++;
      if (entry?.event === 'start') started = entry.server ?? entry.upstream;
      if (entry?.event === 'start' || entry?.event === 'decision') entry.server ??= started;
      yield entry;
    }
    if (lines.read === 0 && lines.skipped > 0)
      throw new InputError(`${sourceName(path)} is not an audit log of assay proxy`);
  }
}

async function* linesOf(path: string, stdin?: AsyncIterable<Buffer | string>): AsyncGenerator<string> {
  const lines = textLines(textChunks(path, stdin), ({ text }) => {
    if (text.length > MAX_UNREAD_BYTES)
      throw new InputError(`${sourceName(path)} has a line too long for an audit log`);
  });
  for await (const { text } of lines) yield text;
}

function statusOf(driftDetected: boolean | null): 'clean' | 'drifted' | 'unchecked' {
  if (driftDetected === null) return 'unchecked';
  return driftDetected ? 'drifted' : 'clean';
}

function noDecisions(): Record<Decision, number> {
  return { allow: 0, block: 0, retry: 0, rewrite: 0 };
}
