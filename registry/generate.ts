// `npm run components`: writes the registry and its schema, and pins a new version of the method.
// `npm run components -- --repin` pins the current version again; see docs/developing/method.md.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { METHOD, METHOD_VERSIONS } from '../scoring/method.js';
import { generatedFiles, PACKAGE_ROOT } from './check.js';
import { buildComponents } from './components.js';
import { definitionsDigest, sourceFingerprint } from './fingerprint.js';
import { nextPin } from './next-pin.js';
import { corpusOutcomes, sampleOutcomes } from './outcomes.js';
import { PINS, type Pin, type PinnedOutcomes } from './pins.js';

const { repin } = parseArgs({ options: { repin: { type: 'boolean', default: false } } }).values;
const corpus = process.env.ASSAY_CORPUS;
// Tests are not type-checked, so their cases are loaded and validated like any other data.
const cases = await import(pathToFileURL(join(PACKAGE_ROOT, 'test/scoring/outcome-cases.ts')).href);
const old = PINS[METHOD];
const now: Pin = {
  fingerprint: sourceFingerprint(PACKAGE_ROOT),
  definitions: definitionsDigest(buildComponents()),
  samples: sampleOutcomes(cases.sampleObservations()),
  corpus: corpus ? corpusOutcomes(corpus) : null,
};

const decision = nextPin(METHOD_VERSIONS[0], old, now, repin);
if ('refusal' in decision) {
  console.error(`Nothing was written: ${decision.refusal}.`);
  process.exitCode = 1;
} else {
  const pins = { ...PINS, [METHOD]: decision.pin };
  for (const [name, content] of Object.entries({ ...generatedFiles(pins), 'method-pins.json': pins })) {
    writeFileSync(join(PACKAGE_ROOT, 'registry', name), `${JSON.stringify(content, null, 2)}\n`);
  }
  const before = old ?? Object.values(PINS).at(-1);
  for (const set of ['samples', 'corpus'] as const) printMovedCounts(set, before?.[set], decision.pin[set]);
  console.log(`Wrote the registry of method ${METHOD}.`);
}

/** A count that moved is a reason to read the affected reports. */
function printMovedCounts(set: string, before?: PinnedOutcomes | null, after?: PinnedOutcomes | null): void {
  const [was, is] = [before?.counts, after?.counts];
  if (!was || !is) return;
  for (const key of Object.keys({ ...was, ...is }).sort()) {
    if (was[key] !== is[key]) console.log(`${set}, ${key}: ${was[key] ?? 0} -> ${is[key] ?? 0}`);
  }
}
