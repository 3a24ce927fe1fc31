import { onTestFinished } from 'vitest';
import { openCatalog } from '../../../src/catalog/index.js';
import { tempFile } from '../../support/files.js';
import { startMockRegistry } from '../../support/mock-registry.js';

/** Reads a source to its end. `byName` is what a store would hold afterwards. */
export async function sync(source, options = {}) {
  const [entries, problems] = [[], []];
  const onProblem = (problem) => problems.push(problem);
  for await (const page of openCatalog(source, { retryDelayMs: 1, env: {}, onProblem, ...options }).pages()) {
    entries.push(...page);
  }
  const listings = entries.map(({ listing }) => listing);
  const byName = Object.fromEntries(listings.map((listing) => [listing.name, listing]));
  return { entries, listings, names: listings.map(({ name }) => name), byName, problems };
}

export const syncFile = (content) => sync(tempFile('registry.json', content));

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export async function registryWith(options) {
  const registry = await startMockRegistry(options);
  onTestFinished(() => registry.close());
  return registry;
}
