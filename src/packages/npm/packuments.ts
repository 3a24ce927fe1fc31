import npa from 'npm-package-arg';
import { isObject } from '../../../json/values.js';
import { digestText } from '../../../scoring/digest.js';
import { isAllowedRegistry } from '../fetching/allowed-registries.js';
import { type InstallSettings, PackageError } from '../types.js';
import { library, type NpmOptions } from './libraries.js';
import { integrityOf, manifestSchema, type NpmManifest } from './manifest.js';
import { readPackageArchive } from './package-contents.js';
import type { Packument, PackumentRequest, RegistryClient } from './registry-client.js';

/** The libraries are given this in place of a registry, and never dial it. */
const STAND_IN = 'http://registry.invalid/';
const DEPENDENCY_FIELDS = ['dependencies', 'optionalDependencies', 'peerDependencies'];

/** Feeds npm's libraries the packuments that our own client fetches, and notes what they were. */
export class Packuments {
  /** For pacote and arborist. Offline, with every packument in their cache, they can fetch nothing themselves. */
  readonly options: NpmOptions;
  /** What was read, with its digest. `null` for a package that was not found. */
  readonly inputs: (PackumentRequest & { digest: string | null })[] = [];
  readonly #client: RegistryClient;
  readonly #settings: InstallSettings;
  readonly #rootName: string;
  readonly #loaded = new Map<string, Promise<Packument>>();
  /** The dependencies on allowed URLs, by the names that stand for them. */
  readonly #urls = new Map<string, string>();
  #usesUrls = false;

  constructor(rootName: string, client: RegistryClient, settings: InstallSettings) {
    this.#rootName = rootName;
    this.#client = client;
    this.#settings = settings;
    const get = (key: string) => this.#get(decodeURIComponent(key.split(STAND_IN)[1] ?? ''));
    this.options = {
      registry: STAND_IN,
      cache: client.sources.cacheFolder,
      packumentCache: { has: () => true, get },
      offline: true,
      ignoreScripts: true,
      packageLock: false,
      ...{ allowGit: 'none', allowRemote: 'none', allowFile: 'none', allowDirectory: 'none' },
    };
  }

  /** Whether `inputs` decide the tree. What a URL holds can change without a trace in any packument. */
  get areAllInputs(): boolean {
    return !this.#usesUrls;
  }

  async manifest(name: string, wanted: string): Promise<NpmManifest> {
    return manifestSchema.parse(await library('pacote').manifest(`${name}@${wanted}`, this.options));
  }

  /** The scripts of a version, which an abbreviated packument leaves out. */
  async scriptsOf({ name, version }: NpmManifest): Promise<NpmManifest['scripts']> {
    const { versions } = await this.#get(name, true);
    return manifestSchema.parse(versions[version] ?? {}).scripts;
  }

  /**
   * Arborist asks for packuments one or two at a time. This fetches all that it is likely to ask for, at once.
   * A failure is left for arborist to meet.
   */
  async fetchAhead(manifest: NpmManifest, seen = new Set<string>()): Promise<void> {
    const wanted = Object.entries({ ...manifest.dependencies, ...manifest.optionalDependencies });
    const fetchOne = async ([name, range]: [string, string]) => {
      if (seen.has(name) || manifest.bundleDependencies.includes(name)) return;
      seen.add(name);
      await this.fetchAhead(await this.manifest(name, range), seen);
    };
    await Promise.allSettled(wanted.map(fetchOne));
  }

  /** Arborist drops an optional dependency whatever kept it from loading. Our own failure must not change a tree. */
  async throwOwnFailure(): Promise<void> {
    for (const result of await Promise.allSettled(this.#loaded.values())) {
      if (result.status === 'rejected' && result.reason?.fault !== 'theirs') throw result.reason;
    }
  }

  #get(name: string, full = name === this.#rootName): Promise<Packument> {
    const key = JSON.stringify([name, full]);
    const url = this.#urls.get(name);
    const loading = this.#loaded.get(key) ?? (url ? this.#loadUrl(url) : this.#load({ name, full }));
    this.#loaded.set(key, loading);
    return loading;
  }

  async #load(request: PackumentRequest): Promise<Packument> {
    try {
      const { digest, packument } = await this.#client.packument(request);
      this.inputs.push({ ...request, digest });
      for (const [version, manifest] of Object.entries(packument.versions)) {
        // Advisories are matched by name and version, so a manifest may not claim others than it is listed under.
        this.#tame(Object.assign(manifest, { name: request.name, version }));
      }
      return Object.assign(packument, { name: request.name });
    } catch (error) {
      if (error instanceof PackageError && error.fault === 'theirs')
        this.inputs.push({ ...request, digest: null });
      throw error;
    }
  }

  #loadUrl(url: string): Promise<Packument> {
    this.#usesUrls = true;
    return this.#client.withTarballAt(url, async (file, hash) => {
      const packed = await readPackageArchive(file, { label: url, allowance: this.#client.allowance });
      const manifest = { version: '0.0.0', ...packed.get('')?.packageJson, hasInstallScript: false };
      this.#tame(Object.assign(manifest, { dist: { tarball: url, integrity: integrityOf(hash) } }));
      return { 'dist-tags': { latest: manifest.version }, versions: { [manifest.version]: manifest } };
    });
  }

  /** Has arborist resolve a shrinkwrapped package like any other, and allowed URLs like registry packages. */
  #tame(manifest: Record<string, unknown>): void {
    Object.assign(manifest, { _hasShrinkwrap: false, hasShrinkwrap: false });
    if (!this.#settings.allowedRegistries?.length) return;
    for (const field of DEPENDENCY_FIELDS) {
      const dependencies = manifest[field];
      if (!isObject(dependencies)) continue;
      const entries = Object.entries(dependencies).map(([name, spec]) => [
        name,
        this.#standIn(name, spec) ?? spec,
      ]);
      manifest[field] = Object.fromEntries(entries);
    }
  }

  #standIn(name: string, spec: unknown): string | undefined {
    const url = typeof spec === 'string' && spec.includes('/') ? archiveUrlOf(name, spec) : undefined;
    if (!url || !isAllowedRegistry(url, this.#settings)) return undefined;
    const standIn = `url-${digestText(url)}`;
    this.#urls.set(standIn, url);
    return `npm:${standIn}@*`;
  }
}

/** A dependency's archive. That of a git repository comes from its host: git itself is never run. */
function archiveUrlOf(name: string, spec: string): string | undefined {
  try {
    const parsed = npa.resolve(name, spec);
    if (parsed.type === 'remote') return parsed.fetchSpec ?? undefined;
    const host = parsed.hosted as { tarball(): string } | undefined;
    return parsed.gitRange ? undefined : host?.tarball();
  } catch {
    return undefined;
  }
}
