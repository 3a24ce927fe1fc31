import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Advisory } from '../../../scoring/observation/package.js';
import { codeOf } from '../../common/errors.js';
import { editFile } from '../../common/files/edit-file.js';
import { groupedBy } from '../../common/grouped-by.js';
import { counted } from '../../common/text/wording.js';
import type { Environment } from '../../net/index.js';
import type { TreeMember } from '../types.js';
import { gravestFirst, matchEntries } from './match-entries.js';
import { OSV_BASE_URL, refreshDownload } from './osv-download.js';
import { listSource } from './read-records.js';
import { buildIndex, entriesFor, type IndexSummary, readSummary } from './record-index.js';

export interface AdvisorySettings {
  /** Indexes are kept in its folder `advisories`. */
  readonly cacheDir: string;
  /** For the source `osv`: where `ECOSYSTEM/all.zip` is found. Default: `ASSAY_OSV_URL`, else OSV's own. */
  readonly osvBaseUrl?: string;
  /** Told of records that were skipped, and of an old copy that is used. The text may quote a record. */
  readonly onNotice?: (message: string) => void;
  readonly env?: Environment;
  readonly signal?: AbortSignal;
}

export interface AdvisoryDatabase {
  /**
   * The advisories that affect a resolved tree, gravest first. `null` means not checked: the ecosystem has no
   * OSV name, or the source holds no record of it. With `osv`, the first call for an ecosystem downloads its
   * records, and throws an `UnobservableError` if they cannot be had.
   */
  match(osvName: string | null, tree: readonly TreeMember[]): Promise<Advisory[] | null>;
}

/** A zip, folder or file, and how to bring its index up to date. */
interface IndexedSource {
  readonly name: string;
  refresh(folder: string): Promise<IndexSummary>;
}

/** How long a source is taken as unchanged. It also spares each package the wait for a download that just failed. */
const RECHECK_AFTER_MS = 10 * 60 * 1000;

/** `source` is `osv`, or the path of a zip, a folder or a JSON file. A bad path or file throws an `InputError`. */
export async function openAdvisories(source: string, settings: AdvisorySettings): Promise<AdvisoryDatabase> {
  const indexes = new IndexCache(settings);
  const local = source === 'osv' ? undefined : localSource(source, settings);
  if (local) await indexes.refreshed(local);
  return {
    async match(osvName, tree) {
      if (osvName === null) return null;
      const source = local ?? osvSource(osvName, settings);
      try {
        return await indexes.match(source, osvName, tree);
      } catch (error) {
        if (codeOf(error) !== 'ENOENT') throw error;
        // The cache was cleared meanwhile.
        await indexes.discard(source);
        return indexes.match(source, osvName, tree);
      }
    },
  };
}

function localSource(path: string, { signal }: AdvisorySettings): IndexedSource {
  return {
    name: resolve(path),
    async refresh(folder) {
      const [{ version, records }, cached] = await Promise.all([listSource(path), readSummary(folder)]);
      if (cached?.version === version) return cached;
      return buildIndex(folder, { name: path, version, records: records() }, signal);
    },
  };
}

function osvSource(osvName: string, settings: AdvisorySettings): IndexedSource {
  const base = settings.osvBaseUrl ?? (settings.env?.ASSAY_OSV_URL || OSV_BASE_URL);
  const url = `${base.replace(/\/$/, '')}/${encodeURIComponent(osvName)}/all.zip`;
  return { name: url, refresh: (folder) => refreshDownload(url, folder, settings) };
}

/** Workers share the cache, so an index is built and read under its lock. */
class IndexCache {
  readonly #settings: AdvisorySettings;
  readonly #refreshes = new Map<string, { at: number; summary: Promise<IndexSummary> }>();
  readonly #noticed = new Set<string>();

  constructor(settings: AdvisorySettings) {
    this.#settings = settings;
  }

  async refreshed(source: IndexedSource): Promise<IndexSummary> {
    let refresh = this.#refreshes.get(source.name);
    if (!refresh || Date.now() - refresh.at > RECHECK_AFTER_MS) {
      refresh = { at: Date.now(), summary: this.#locked(source, source.refresh) };
      this.#refreshes.set(source.name, refresh);
    }
    const summary = await refresh.summary;
    if (summary.ecosystems.length === 0)
      this.#notice(`${source.name} holds no OSV record, so nothing is checked`);
    if (summary.problemCount > 0) {
      const skipped = counted(summary.problemCount, 'unreadable record');
      this.#notice(`skipped ${skipped} in ${source.name}; the first is ${summary.firstProblem}`);
    }
    return summary;
  }

  async match(source: IndexedSource, ecosystem: string, tree: readonly TreeMember[]) {
    await this.refreshed(source);
    return this.#locked(source, async (folder) => {
      const summary = (await readSummary(folder)) ?? (await source.refresh(folder));
      if (!summary.ecosystems.includes(ecosystem.toLowerCase())) return null;
      const found: Advisory[] = [];
      for (const [member] of groupedBy(tree, ({ name, version }) => `${name} ${version}`)) {
        const entries = await entriesFor({ folder, summary }, ecosystem, member.name);
        const { advisories, undecided } = matchEntries(ecosystem, member, entries);
        found.push(...advisories);
        for (const id of undecided) {
          this.#notice(
            `${id} was skipped: its versions cannot be compared with ${member.name} ${member.version}`,
          );
        }
      }
      return found.sort(gravestFirst);
    });
  }

  discard(source: IndexedSource): Promise<void> {
    return this.#locked(source, (folder) => rm(folder, { recursive: true, force: true }));
  }

  #locked<Result>({ name }: IndexedSource, work: (folder: string) => Promise<Result>): Promise<Result> {
    const folder = join(
      this.#settings.cacheDir,
      'advisories',
      createHash('sha256').update(name).digest('hex').slice(0, 16),
    );
    return editFile(folder, () => work(folder), this.#settings.signal);
  }

  #notice(message: string): void {
    if (!this.#noticed.has(message)) this.#settings.onNotice?.(message);
    this.#noticed.add(message);
  }
}
