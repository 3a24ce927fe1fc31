// `npm run train`: rebuilds the weights of the classifier's second opinion. Held-out publishers are never used.
import { writeFileSync } from 'node:fs';
import { trainReadModel } from './read-model.js';
import { readCorpusSets, readOwnSet } from './read-sets.js';

const corpus = process.env.ASSAY_CORPUS;
if (!corpus) {
  console.error('train: set ASSAY_CORPUS to the folder of the corpus.');
  process.exit(2);
}
const rows = [...(await readCorpusSets(corpus)).development, ...(await readOwnSet())];
const file = new URL('../../classifier/effect/read-weights.json', import.meta.url);
writeFileSync(file, `${JSON.stringify(trainReadModel(rows))}\n`);
console.log(`Trained on ${rows.length} tools.`);
