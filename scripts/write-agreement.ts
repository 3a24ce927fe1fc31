// `npm run agreement`: rewrites the figures that the methodology page shows under "Agreement with ratings".
import { writeFileSync } from 'node:fs';
import { judge } from '../scoring/index.js';
import { measureAgreement } from './measure-agreement.js';

const corpus = process.env.ASSAY_CORPUS;
if (!corpus) {
  console.error('Set ASSAY_CORPUS to the folder that holds ratings.jsonl and tools.jsonl.');
  process.exit(2);
}
// The tests' builder of a faultless server is not type-checked, so it is loaded by its address.
const { healthyObservation } = await import(new URL('../test/support/observations.ts', import.meta.url).href);
const agreement = measureAgreement(corpus, (tools) => judge(healthyObservation({ tools })));
const text = `${JSON.stringify(agreement, null, 2)}\n`;
writeFileSync(new URL('../labeled-sets/agreement.json', import.meta.url), text);
process.stdout.write(text);
