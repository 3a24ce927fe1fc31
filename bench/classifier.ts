// How long classifying takes, as ratios measured in one run. Usage: ASSAY_CORPUS=DIR npx tsx bench/classifier.ts

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { classifyTool, findPoisoning } from '../classifier/index.js';
import { forgetWords } from '../classifier/reading/vocabulary.js';
import { median } from '../src/common/median.js';

const TARGET = { timesParse: 40, goal: 25, growth: 2 };
const MEGABYTE = 1024 * 1024;
const HOSTILE_TEXTS = {
  prose: 'Sends the payment and then runs a shell command, unless the user says no. ',
  'verbs and commas': 'pay, run, delete, ',
  negations: 'not never without ',
  prices: '$1 per ',
  'one word': 'a',
  Chinese: '删除支付执行',
};

/** The median CPU time of `work` in milliseconds, after a warm-up, each time with an empty word cache. */
function medianTime(work: () => unknown, rounds: number): number {
  const times = Array.from({ length: rounds + 2 }, () => {
    forgetWords();
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return median(times.slice(2));
}

function corpusMeetsTarget(corpus: string): boolean {
  const lines = readFileSync(join(corpus, 'tools.jsonl'), 'utf8').trim().split('\n');
  const parseAll = () => lines.map((line): { tools: unknown[] } => JSON.parse(line));
  const tools = parseAll().flatMap((server) => server.tools);
  const parse = medianTime(parseAll, 15);
  const classify = medianTime(() => tools.map(classifyTool), 7);
  const poisoning = medianTime(() => tools.map(findPoisoning), 3);
  console.log(`JSON.parse of ${tools.length} tools: ${parse.toFixed(1)} ms`);
  console.log(
    `classifying them: ${classify.toFixed(0)} ms, ${(classify / parse).toFixed(1)} times as long`,
    `(target ${TARGET.timesParse}, goal ${TARGET.goal}); poisoning is ${(poisoning / parse).toFixed(1)} of that`,
  );
  return classify / parse <= TARGET.timesParse;
}

function staysLinear(kind: string, unit: string): boolean {
  const timeFor = (length: number) => {
    const tool = { name: 'tool', description: unit.repeat(Math.ceil(length / unit.length)) };
    return medianTime(() => classifyTool(tool), 3);
  };
  const [quarter, whole] = [timeFor(MEGABYTE / 4), timeFor(MEGABYTE)];
  const growth = whole / quarter / 4;
  console.log(
    `1 MB of ${kind}: ${whole.toFixed(0)} ms, ${growth.toFixed(2)} times the cost a byte of 256 kB (target ${TARGET.growth})`,
  );
  return growth <= TARGET.growth;
}

const corpus = process.env.ASSAY_CORPUS;
if (!corpus) console.log('The corpus ratio is skipped: ASSAY_CORPUS is not set.');
const results = [
  corpus ? corpusMeetsTarget(corpus) : true,
  ...Object.entries(HOSTILE_TEXTS).map(([kind, unit]) => staysLinear(kind, unit)),
];
process.exitCode = results.every(Boolean) ? 0 : 1;
