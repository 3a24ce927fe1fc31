import { MEBIBYTE } from '../common/units.js';
import type { CatalogEntry, CatalogOptions, SourcePage, SourceRow } from './catalog.js';
import { replaces, type Standing, standingOf } from './precedence.js';
import { readRow } from './read-row.js';

export const PAGE_SIZE = 100;
export const MAX_RESERVE_CHARACTERS = 64 * MEBIBYTE;

type OnProblem = CatalogOptions['onProblem'];

/** Turns pages of rows into pages of each name's latest entry, keeping only a standing for each name. */
export async function* latestEntries(
  pages: AsyncIterable<SourcePage>,
  onProblem: OnProblem,
): AsyncGenerator<CatalogEntry[]> {
  const selection = new Selection(onProblem);
  for await (const { rows, changesOnly } of pages) {
    const entries = new Map<string, CatalogEntry>();
    for (const row of rows) {
      const entry = selection.offer(row, changesOnly);
      if (entry) entries.set(entry.listing.name, entry);
    }
    if (entries.size > 0) yield [...entries.values()];
  }
  yield* selection.reservePages();
}

class Selection {
  readonly #onProblem: OnProblem;
  readonly #standings = new Map<string, Standing>();
  /** As JSON, the best entry of each name whose rows so far all deny being the latest; `null` past the cap. */
  readonly #reserve = new Map<string, string | null>();
  #reserveCharacters = 0;

  constructor(onProblem: OnProblem) {
    this.#onProblem = onProblem;
  }

  /** The row's entry, if it is to be passed on now. */
  offer(source: SourceRow, changesOnly: boolean): CatalogEntry | undefined {
    const row = 'value' in source ? readRow(source.value) : { problem: source.problem };
    if ('problem' in row) {
      const { name, problem: message } = row;
      this.#onProblem?.({ where: source.where, message, ...(name !== undefined && { name }) });
      // An older version must not stand in for a latest row that is only unreadable.
      if (name !== undefined && row.isLatest) this.#promote(name, standingOf(true));
      return undefined;
    }
    const { entry, isLatest } = row;
    if (isLatest === false && changesOnly) return undefined;
    if (!this.#promote(entry.listing.name, standingOf(isLatest, entry.listing))) return undefined;
    if (isLatest !== false) return entry;
    this.#hold(entry);
    return undefined;
  }

  /** The names that never had a latest row. */
  *reservePages(): Generator<CatalogEntry[]> {
    let page: CatalogEntry[] = [];
    for (const [name, json] of this.#reserve) {
      if (json === null) this.#onProblem?.({ where: name, message: 'no row is flagged as the latest', name });
      else page.push(JSON.parse(json));
      if (page.length < PAGE_SIZE) continue;
      yield page;
      page = [];
    }
    if (page.length > 0) yield page;
  }

  #promote(name: string, standing: Standing): boolean {
    const earlier = this.#standings.get(name);
    if (earlier && !replaces(standing, earlier)) return false;
    this.#standings.set(name, standing);
    this.#reserveCharacters -= this.#reserve.get(name)?.length ?? 0;
    this.#reserve.delete(name);
    return true;
  }

  #hold(entry: CatalogEntry): void {
    const json = this.#reserveCharacters < MAX_RESERVE_CHARACTERS ? JSON.stringify(entry) : null;
    this.#reserveCharacters += json?.length ?? 0;
    this.#reserve.set(entry.listing.name, json);
  }
}
