import { lineError } from '../common/files/file-mistakes.js';
import { parseJsonEntries } from '../common/files/parse-file.js';
import { readText, sourceName } from '../common/files/read-text.js';
import type { CatalogEntry } from './catalog.js';
import { readRow } from './read-row.js';

/**
 * Reads an operator's own servers, each a server.json or a registry's row: an array, `{servers}` or JSON lines.
 * One bad entry refuses the file, since skipping it would delist that server.
 */
export async function readOwnServers(path: string): Promise<CatalogEntry[]> {
  const byName = new Map<string, CatalogEntry>();
  for (const { value, lineOf } of parseJsonEntries(await readText(path), sourceName(path), 'servers')) {
    const refusal = (problem: string) => lineError(sourceName(path), lineOf([]), problem);
    const row = readRow(value);
    if ('problem' in row) throw refusal(row.problem);
    const { name, remotes, packages } = row.entry.listing;
    if (byName.has(name)) throw refusal(`${name} is listed twice`);
    if (remotes.length + packages.length === 0) {
      throw refusal(
        `${name} needs a remote or a package, such as "remotes": [{"type": "streamable-http", "url": …}]`,
      );
    }
    byName.set(name, row.entry);
  }
  return [...byName.values()];
}
