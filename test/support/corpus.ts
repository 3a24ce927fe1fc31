import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** Real data is other people's, so it lives outside the project. Tests that need it use `skipIf(!hasCorpus)`. */
export const hasCorpus = Boolean(process.env.ASSAY_CORPUS);

export function corpusPath(name) {
  if (!hasCorpus) throw new Error('set ASSAY_CORPUS to the folder that holds the corpus');
  return resolve(process.env.ASSAY_CORPUS, name);
}

export function readCorpusJson(name) {
  return JSON.parse(readFileSync(corpusPath(name), 'utf8'));
}

export function readCorpusLines(name) {
  const lines = readFileSync(corpusPath(name), 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}
