import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { HIGH_RISK_CAPABILITIES } from '../../classifier/index.js';
import { nameOf } from '../../json/values.js';
import { type Misclassification, measure, type SetFigures } from '../../labeled-sets/measure.js';
import type { Evaluation, SetName } from '../../labeled-sets/published.js';
import { Context, EXIT, type ExitCode, type Io } from '../../src/cli/context.js';
import { InputError, messageOf } from '../../src/common/errors.js';
import { parseJson } from '../../src/common/files/parse-json.js';
import { readText } from '../../src/common/files/read-text.js';
import { replaceFile } from '../../src/common/files/write-file.js';
import { visibleLine } from '../../src/common/text/visible-text.js';
import { OWN_TOOLS_FOLDER, readCorpusSets, readOwnSet } from './read-sets.js';
import { renderFigures, renderMistakes } from './render-figures.js';

const TITLES: Readonly<Record<SetName, string>> = {
  own: 'Our own set (invented, tuned on)',
  development: 'Development publishers (real, tuned on)',
  heldOut: 'Held-out publishers (real, never tuned on)',
};

const OPTIONS = {
  check: { type: 'boolean' },
  write: { type: 'boolean' },
  corpus: { type: 'string' },
  tools: { type: 'string', default: OWN_TOOLS_FOLDER },
  published: {
    type: 'string',
    default: fileURLToPath(new URL('../../labeled-sets/evaluation.json', import.meta.url)),
  },
  help: { type: 'boolean' },
} as const;

const USAGE = `Usage: npm run evaluate -- [options]

Scores the classifier on labelled tools: precision, recall and F1 by label, and each mistake.

  --corpus DIR      a folder with labelled.jsonl and the other labels, for the real tools (default: ASSAY_CORPUS)
  --check           fail when a figure is below the published one, or on a false exec or financial in our own set
  --write           publish the figures
  --tools DIR       our own set (default: labeled-sets/tools)
  --published FILE  the published figures (default: labeled-sets/evaluation.json)`;

/** Runs `npm run evaluate` and returns its exit code. */
export async function runEvaluation(args: string[], io: Io): Promise<ExitCode> {
  const context = new Context(io);
  try {
    context.exitCode = await evaluate(args, context);
  } catch (error) {
    context.note(`evaluate: ${visibleLine(messageOf(error))}`);
    context.exitCode = EXIT.badInput;
  }
  return context.finish();
}

async function evaluate(args: string[], context: Context): Promise<ExitCode> {
  const options = parseArgs({ args, options: OPTIONS }).values;
  if (options.help) {
    context.print(USAGE);
    return EXIT.ok;
  }
  const corpus = options.corpus ?? context.io.env.ASSAY_CORPUS;
  if (options.write && !corpus)
    throw new InputError('--write needs the corpus: set ASSAY_CORPUS or --corpus');
  const sets = { own: await readOwnSet(options.tools), ...(corpus ? await readCorpusSets(corpus) : {}) };
  const published = options.check
    ? (parseJson(await readText(options.published), options.published) as Evaluation)
    : undefined;

  const measured: Partial<Record<SetName, SetFigures>> = {};
  const failures: string[] = [];
  for (const name of Object.keys(TITLES) as SetName[]) {
    const rows = sets[name];
    if (!rows) {
      context.print(`${TITLES[name]}: skipped, because ASSAY_CORPUS is not set\n`);
      continue;
    }
    const { figures, mistakes } = measure(rows);
    measured[name] = figures;
    context.print(`${renderFigures(TITLES[name], figures, context.style)}\n`);
    // Held-out mistakes stay hidden: fixing them would make the figures too good.
    if (name === 'heldOut') context.print('  Its mistakes are never shown.\n');
    else if (mistakes.length > 0) context.print(`${renderMistakes(mistakes)}\n`);
    if (published)
      failures.push(
        ...droppedFigures(name, published[name], figures),
        ...risenErrors(name, published[name], figures),
      );
    if (name === 'own' && (options.check || options.write)) failures.push(...falseAccusations(mistakes));
  }

  for (const failure of failures) context.note(`evaluate: ${visibleLine(failure)}`);
  if (failures.length > 0) return EXIT.failed;
  if (options.write) {
    await replaceFile(
      options.published,
      `${JSON.stringify({ labels: 'model-labelled', ...measured }, null, 2)}\n`,
    );
  }
  return EXIT.ok;
}

/** Each precision or recall that is lower than the published one, in words. */
function droppedFigures(setName: string, published: SetFigures, measured: SetFigures): string[] {
  return published.labels.flatMap((before) => {
    const after = measured.labels.find(({ label }) => label === before.label);
    return (['precision', 'recall'] as const).flatMap((figure) => {
      const [was, is] = [before[figure]?.value, after?.[figure]?.value];
      if (was === undefined || (is ?? 0) >= was) return [];
      return `${setName}: ${figure} of ${before.label} fell from ${was} to ${is ?? 'nothing'}`;
    });
  });
}

function risenErrors(setName: string, published: SetFigures, measured: SetFigures): string[] {
  return (['graveCalledLow', 'changingCalledLow', 'calledPoisoned'] as const)
    .filter((key) => measured[key].wrong > published[key].wrong)
    .map((key) => `${setName}: ${key} rose from ${published[key].wrong} to ${measured[key].wrong}`);
}

/** Each wrong `exec` or `financial`, in words. Our own set allows none, whatever the figures. */
function falseAccusations(mistakes: readonly Misclassification[]): string[] {
  return mistakes
    .filter(({ kind, label }) => kind === 'false' && HIGH_RISK_CAPABILITIES.some((id) => id === label))
    .map(({ label, row }) => `false ${label} on ${nameOf(row.tool)} of ${row.server}`);
}
