import type { Listing } from '../../scoring/observation/listing.js';
import { InputError } from '../common/errors.js';
import type { CatalogProblem } from './catalog.js';
import { filePages } from './file-pages.js';
import { latestEntries } from './latest-entries.js';

/** Reads one server's listing: a bare server.json, a registry row, or a reply that holds its versions. */
export async function readListingFile(path: string): Promise<Listing> {
  const refuse = ({ where, message }: CatalogProblem) => {
    throw new InputError(`${where}: ${message}`);
  };
  let found: Listing | undefined;
  for await (const entries of latestEntries(filePages(path), refuse)) {
    for (const { listing } of entries) {
      if (found && found.name !== listing.name) throw new InputError(`${path} lists more than one server`);
      found = listing;
    }
  }
  if (!found) throw new InputError(`${path} lists no servers`);
  return found;
}
