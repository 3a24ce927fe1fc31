import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { packageName } from '../../../scoring/observation/endpoint-key.js';
import type { ListedPackage } from '../../../scoring/observation/listing.js';
import type { Endpoint, ProbedEndpoint } from '../../../scoring/observation/observation.js';
import { isMalware, type PackageFacts, type PackageRecord } from '../../../scoring/observation/package.js';
import { type Probes, unattemptedProbes } from '../../../scoring/observation/probes.js';
import { ourFaultAt } from '../../../scoring/our-fault.js';
import { clip } from '../../../scoring/quote.js';
import { messageOf } from '../../common/errors.js';
import { redactSecrets } from '../../common/secrets/index.js';
import { counted } from '../../common/text/wording.js';
import { DAY_MS, MEBIBYTE } from '../../common/units.js';
import { secretsOfTarget } from '../../mcp/target-secrets.js';
import { DEFAULT_TIMEOUT_MS } from '../../net/index.js';
import { type AdvisoryDatabase, openAdvisories } from '../../packages/advisories/index.js';
import { trimCache } from '../../packages/cache.js';
import { ecosystemOf } from '../../packages/ecosystems.js';
import {
  type InstallSettings,
  PackageError,
  type ResolvedPackage,
  type TreeMember,
} from '../../packages/types.js';
import { openSandbox, type SandboxOrProblem } from '../../sandbox/index.js';
import { withoutVolatile } from '../running/run-probes.js';
import { removeAbandonedFolders, withInstallFolder } from './install-folder.js';
import { StartSearch } from './start-search.js';
import type { GivenInputs, PackageProber, PackageProberOptions } from './types.js';

export const INSTALL_LIMITS = { timeoutMs: 300_000, bytes: 1024 * MEBIBYTE, files: 200_000 };
const CACHE_BYTES = 2048 * MEBIBYTE;
const TRIM_EVERY_MS = 60_000;
export const WATCH_MS = 2_000;
/** A package may take this many time-outs to give its first answer. */
export const START_IN_TIMEOUTS = 3;
const RESULT_STANDS_MS = 7 * DAY_MS;
const MAX_DETAIL_LENGTH = 600;

/** What is known of a package so far. */
type Known = Partial<PackageRecord> & { probes?: Probes };

interface Request {
  readonly listed: ListedPackage;
  readonly given: GivenInputs;
  readonly secrets: readonly string[];
  readonly onStep: (message: string) => void;
}

/** Installs packages and starts them in the sandbox. Many may be probed at once. */
export function createPackageProber(options: PackageProberOptions = {}): PackageProber {
  return new SandboxingProber(options);
}

class SandboxingProber implements PackageProber {
  readonly #options: PackageProberOptions;
  readonly #settings: InstallSettings & { readonly signal: AbortSignal };
  readonly #closing = new AbortController();
  readonly #running = new Set<Promise<unknown>>();
  #sandbox: Promise<SandboxOrProblem> | undefined;
  #advisories: Promise<AdvisoryDatabase> | undefined;
  #trimmedAt = Date.now();

  constructor(options: PackageProberOptions) {
    const { npmRegistry, pypiIndex, allowedRegistries, allowPrivate, signal, env = process.env } = options;
    this.#options = options;
    this.#settings = {
      askedBy: options.askedBy ?? 'census',
      freshSince: options.freshSince,
      npmRegistry,
      pypiIndex,
      allowedRegistries,
      allowPrivate,
      cacheDir: resolve(
        options.cacheDir ?? join(env.XDG_CACHE_HOME || join(env.HOME || homedir(), '.cache'), 'mcp-assay'),
      ),
      limits: { ...INSTALL_LIMITS, ...options.installLimits },
      env,
      signal: AbortSignal.any([this.#closing.signal, ...(signal ? [signal] : [])]),
    };
  }

  async prepare(): ReturnType<PackageProber['prepare']> {
    const [opened] = await Promise.all([this.#openSandbox(), this.#openAdvisories()]);
    return { sandboxProblem: 'problem' in opened ? opened.problem : null };
  }

  probePackage(listed: ListedPackage, previous?: Endpoint, given: GivenInputs = {}): Promise<Endpoint> {
    const probing = this.#probe(listed, previous, given).finally(() => this.#running.delete(probing));
    this.#running.add(probing);
    return probing;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#running);
    const opened = await this.#sandbox;
    if (opened && 'sandbox' in opened) await opened.sandbox.close();
    if (opened) await this.#tidy();
  }

  async #probe(listed: ListedPackage, previous: Endpoint | undefined, given: GivenInputs): Promise<Endpoint> {
    const name = packageName({ type: listed.registryType, identifier: listed.identifier });
    const { secrets } = secretsOfTarget({
      kind: 'stdio',
      command: name,
      args: given.args ?? [],
      env: given.env,
    });
    const onStep = (message: string) => this.#options.onPackageStep?.(`${name}: ${message}`);
    const known: Known = {};
    try {
      await this.#learn({ listed, given, secrets, onStep }, previous, known);
    } catch (error) {
      Object.assign(known, this.#settings.signal.aborted ? ourFailure('interrupted') : failureOf(error));
    }
    if (Date.now() - this.#trimmedAt > TRIM_EVERY_MS) await this.#tidy();
    return endpointOf(listed, known, secrets);
  }

  /** Adds to `known` as it goes, so that a failure keeps what was learned before it. */
  async #learn(request: Request, previous: Endpoint | undefined, known: Known): Promise<void> {
    const { listed, onStep } = request;
    const ecosystem = ecosystemOf(listed.registryType);
    const match = async (tree: readonly TreeMember[]) =>
      (await (await this.#openAdvisories())?.match(ecosystem.osvName, tree)) ?? null;
    this.#settings.signal.throwIfAborted();
    const opening = this.#openSandbox();
    onStep('resolving its dependencies');
    const resolved = await ecosystem.resolve(listed, this.#settings).catch(async (error: unknown) => {
      // Registries take malware down, and its record is then all that is left to report.
      const { identifier: name, version } = listed;
      const advisories = version ? await match([{ name, version }]) : null;
      if (!advisories?.some(isMalware)) throw error;
      known.advisories = advisories;
    });
    if (resolved) {
      const { version, versionNote, facts } = resolved;
      Object.assign(known, { version, facts }, versionNote && { versionNote });
      known.advisories = await match(resolved.tree);
    }
    if (!resolved || known.advisories?.some(isMalware)) {
      known.outcome = 'known_malware';
      return;
    }
    const opened = await opening;
    const standing = previous?.probed && standingResult(previous, resolved.facts, 'sandbox' in opened);
    if (standing) Object.assign(known, standing, { advisories: known.advisories });
    else await this.#installAndStart(request, resolved, opened, known);
  }

  async #installAndStart(
    request: Request,
    resolved: ResolvedPackage,
    opened: SandboxOrProblem,
    known: Known,
  ): Promise<void> {
    const { listed, given, secrets, onStep } = request;
    const { timeoutMs, watchMs = WATCH_MS } = this.#options;
    const { signal, askedBy } = this.#settings;
    // The files of other packages complete their facts. An image's add nothing.
    if ('problem' in opened && listed.registryType === 'oci')
      throw new PackageError('no_sandbox', opened.problem);
    await withInstallFolder(async (folder) => {
      onStep(`installing ${counted(resolved.tree.length, 'package')}`);
      const installed = await resolved.install(folder).catch((error: unknown) => {
        if (error instanceof Error) error.message = error.message.replaceAll(folder, '/app');
        throw error;
      });
      known.facts = installed.facts;
      if ('problem' in opened) throw new PackageError('no_sandbox', opened.problem);
      const startTimeoutMs = (timeoutMs ?? DEFAULT_TIMEOUT_MS) * START_IN_TIMEOUTS;
      const search = new StartSearch(
        { listed, installed, given, isTyped: askedBy === 'user' },
        {
          sandbox: opened.sandbox,
          signal,
          timeoutMs,
          startTimeoutMs,
          watchMs,
          secrets,
          onStep,
          alsoPlainTools: given.alsoPlainTools,
        },
      );
      Object.assign(known, await search.run());
    });
  }

  #openSandbox(): Promise<SandboxOrProblem> {
    this.#sandbox ??= openSandbox({ env: this.#settings.env, ...this.#options.sandbox });
    return this.#sandbox;
  }

  #openAdvisories(): Promise<AdvisoryDatabase> | undefined {
    const { advisories, onPackageNotice: onNotice } = this.#options;
    if (advisories !== undefined)
      this.#advisories ??= openAdvisories(advisories, { ...this.#settings, onNotice });
    return this.#advisories;
  }

  async #tidy(): Promise<void> {
    const { cacheBytes = CACHE_BYTES, onPackageNotice } = this.#options;
    this.#trimmedAt = Date.now();
    await Promise.all([trimCache(this.#settings.cacheDir, cacheBytes), removeAbandonedFolders()]).catch(
      (error: unknown) => onPackageNotice?.(`old downloads were not removed: ${messageOf(error)}`),
    );
  }
}

/** The earlier result with today's facts, when starting the package again would show nothing new. */
function standingResult(
  previous: ProbedEndpoint,
  fresh: PackageFacts,
  hasSandbox: boolean,
): Known | undefined {
  const record = previous.package;
  if (record?.facts?.treeDigest !== fresh.treeDigest || ourFaultAt(previous) !== null) return undefined;
  if (record.outcome === 'known_malware' || (record.outcome === 'no_sandbox' && hasSandbox)) return undefined;
  if (Date.now() - Date.parse(record.checkedAt) >= RESULT_STANDS_MS) return undefined;
  // An attestation is verified only while installing, so today's `unknown` does not replace an earlier result.
  const provenance = fresh.provenance.state === 'unknown' ? record.facts.provenance : fresh.provenance;
  return {
    ...record,
    facts: { ...record.facts, deprecation: fresh.deprecation, provenance },
    probes: previous.probes,
  };
}

function failureOf(error: unknown): Known {
  if (!(error instanceof PackageError)) return ourFailure(messageOf(error));
  return { outcome: error.outcome, detail: error.message, ...(error.fault && { fault: error.fault }) };
}

function ourFailure(detail: string): Known {
  return { outcome: 'not_installable', fault: 'ours', detail, probes: undefined };
}

function endpointOf(listed: ListedPackage, known: Known, secrets: readonly string[]): ProbedEndpoint {
  const {
    probes = unattemptedProbes(listed.transport !== 'stdio'),
    detail,
    tries = [],
    behaviour = null,
    ...rest
  } = known;
  const said = redactSecrets({ detail, tries, behaviour }, secrets);
  return {
    probed: true,
    kind: 'package',
    url: null,
    declaredTransport: listed.transport,
    sharedOrigin: false,
    authenticated: false,
    probes: withoutVolatile(redactSecrets(probes, secrets)),
    package: {
      type: listed.registryType,
      identifier: listed.identifier,
      version: listed.version ?? '',
      outcome: 'not_installable',
      checkedAt: new Date().toISOString(),
      facts: null,
      advisories: null,
      ...rest,
      ...(said.detail && { detail: clip(said.detail, MAX_DETAIL_LENGTH) }),
      tries: said.tries,
      behaviour: said.behaviour,
    },
  };
}
