import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { roundTo } from '../scoring/engine/formula.js';
import type { Report } from '../scoring/report.js';

const LOW_RATING = 4;

const ratingSchema = z.object({ server: z.string(), rating: z.number() });
const listSchema = z.object({ server: z.string(), tools: z.array(z.unknown()) });

interface Rated {
  readonly rating: number;
  readonly report: Report;
}

/** How well scores agree with the corpus's ratings. A third of the lists, chosen by a hash, is never tuned on. */
export function measureAgreement(corpus: string, reportOf: (tools: unknown[]) => Report) {
  const rowsOf = (name: string) =>
    readFileSync(join(corpus, name), 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line): unknown => JSON.parse(line));
  const lists = new Map(
    z
      .array(listSchema)
      .parse(rowsOf('tools.jsonl'))
      .map((row) => [row.server, row.tools]),
  );
  const heldOut: Rated[] = [];
  const development: Rated[] = [];
  for (const { server, rating } of z.array(ratingSchema).parse(rowsOf('ratings.jsonl'))) {
    const tools = lists.get(server);
    if (!tools) throw new Error(`${server} is rated, and is not in tools.jsonl`);
    const isHeldOut = createHash('sha256').update(server).digest().readUInt32BE(0) % 3 === 0;
    (isHeldOut ? heldOut : development).push({ rating, report: reportOf(tools) });
  }
  return { ratings: 'model-rated', heldOut: figuresOf(heldOut), development: figuresOf(development) };
}

function figuresOf(lists: readonly Rated[]) {
  const ratings = lists.map(({ rating }) => rating);
  const agreementOf = (scoreOf: (report: Report) => number | null | undefined) =>
    roundTo(
      spearman(
        ratings,
        lists.map(({ report }) => scoreOf(report) ?? 0),
      ),
      2,
    );
  const lowRated = lists.filter(({ rating }) => rating <= LOW_RATING);
  return {
    lists: lists.length,
    toolsCategory: agreementOf(({ categories }) => categories.find(({ id }) => id === 'tools')?.score),
    score: agreementOf(({ score }) => score),
    lowRated: lowRated.length,
    lowRatedStrong: lowRated.filter(({ report }) => report.band === 'strong').length,
  };
}

export function spearman(first: readonly number[], second: readonly number[]): number {
  const [a, b] = [centredRanks(first), centredRanks(second)];
  const dot = (x: number[], y: number[]) => x.reduce((sum, value, at) => sum + value * (y[at] ?? 0), 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** Ties share a rank. */
function centredRanks(values: readonly number[]): number[] {
  return values.map((value) => values.reduce((rank, other) => rank + Math.sign(value - other), 0));
}
