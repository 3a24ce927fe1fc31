import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { isSafeToIndent } from '../../../json/indentation.js';
import { isObject } from '../../../json/values.js';
import { isHeldOut } from '../../../labeled-sets/split.js';
import { InputError } from '../../common/errors.js';
import { readText, sourceName } from '../../common/files/read-text.js';
import { replaceFile } from '../../common/files/write-file.js';
import { drawSample } from '../../spot-check/draw-sample.js';
import { addToSet } from '../../spot-check/labelled-file.js';
import { isCorrected, labelledToolOf, parseReviews, reviewEntry } from '../../spot-check/review-file.js';
import { getToolDefinitions } from '../../store/queries/index.js';
import { getReport, listReports } from '../../store/reports/current-reports.js';
import type { Store } from '../../store/store.js';
import type { Context } from '../context.js';
import { examples, integerBetween } from '../flags/parsers.js';
import { addStoreOptions, type StoreFlags, withStore } from '../flags/store.js';
import { renderSample, renderTakenBack } from '../terminal/spot-check.js';

interface Flags extends StoreFlags {
  readonly count: number;
  readonly seed?: string;
  readonly force?: boolean;
  readonly import?: boolean;
  readonly into: string;
  readonly json?: boolean;
}

export function define(command: Command, context: Context): void {
  addStoreOptions(command)
    .argument('[file]', 'the review file', 'spot-check.json')
    .option('--count <n>', 'how many tools to sample', integerBetween(1, 1000), 50)
    .option('--seed <text>', 'draw the same sample again (default: a random one)')
    .option('--force', 'replace the review file if it exists')
    .addOption(
      new Option(
        '--import',
        "take the file's corrected and confirmed entries into the labelled set",
      ).conflicts(['count', 'seed', 'force']),
    )
    .option(
      '--into <file>',
      'the labelled set that --import adds to',
      'labeled-sets/tools/spot-checked.jsonl',
    )
    .option('--json', 'print {file, sampled, seed}, or with --import {into, entries, corrected, confirmed}')
    .addHelpText(
      'after',
      examples(
        'assay spot-check',
        'assay spot-check review.json --count 20 --seed march',
        'assay spot-check review.json --import',
      ),
    )
    .action((file: string, flags: Flags) => (flags.import ? takeBack : sample)(file, flags, context));
}

async function sample(file: string, flags: Flags, context: Context): Promise<void> {
  if (!flags.force && existsSync(file)) {
    throw new InputError(
      `${file} exists and may hold corrections: take them back with --import, or replace it with --force`,
    );
  }
  const seed = flags.seed ?? randomUUID().slice(0, 8);
  const entries = await withStore(flags, 'read', context, (store) => sampleEntries(store, flags.count, seed));
  if (entries.length === 0)
    throw new InputError('the store holds no labelled tool: `assay run` probes servers and labels theirs');
  const texts = entries.map((entry) => JSON.stringify(entry, null, isSafeToIndent(entry) ? 2 : 0));
  await replaceFile(file, `[\n  ${texts.join(',\n').replaceAll('\n', '\n  ')}\n]\n`);
  if (flags.json) context.printJson({ file, sampled: entries.length, seed });
  else context.print(renderSample({ file, seed, entries }, context.style));
}

async function sampleEntries(store: Store, count: number, seed: string) {
  const entries: ReturnType<typeof reviewEntry>[] = [];
  for (const { server, index } of await drawSample(listReports(store), count, seed)) {
    // Labels and definition come from one report, though a run may have published since the draw.
    const report = await getReport(store, server);
    const classification = report?.tools?.[index];
    const tool = report && (await getToolDefinitions(store, report))?.[index];
    if (classification && isObject(tool)) entries.push(reviewEntry(server, tool, classification));
    if (entries.length === count) break;
  }
  return entries;
}

async function takeBack(file: string, { into, json }: Flags, context: Context): Promise<void> {
  const text = await readText(file, { stdin: file === '-' ? context.io.stdin : undefined });
  const reviews = parseReviews(text, sourceName(file));
  const taken = reviews.filter((review) => review.confirmed || isCorrected(review));
  if (taken.length > 0) await addToSet(into, taken.map(labelledToolOf));
  if (taken.some(({ server }) => isHeldOut(server))) {
    context.note('Some are of held-out publishers: tuning on those would flatter the published figures.');
  }
  const corrected = taken.filter(isCorrected).length;
  const outcome = { into, entries: reviews.length, corrected, confirmed: taken.length - corrected };
  context.printResult({ json }, outcome, renderTakenBack);
}
