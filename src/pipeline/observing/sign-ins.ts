import { digestText } from '../../../scoring/digest.js';
import { once } from '../../../scoring/engine/once.js';
import { InputError, messageOf } from '../../common/errors.js';
import { secretsInUrl } from '../../common/secrets/index.js';
import { exactUrl } from '../../credentials/credentials-file.js';
import { credentialsFor, type UrlCredential } from '../../credentials/index.js';
import { notingTokens, secretsOfTarget } from '../../mcp/target-secrets.js';
import { netError } from '../../net/index.js';
import type { SignIn } from '../../probes/index.js';
import { gatedUrls, type RunTarget } from '../../store/runs/targets.js';
import type { Store } from '../../store/store.js';
import type { RunOptions } from '../run-options.js';

/** A function is called for each run, so that a changed key needs no restart. */
export type WorkerCredentials = readonly UrlCredential[] | (() => Promise<readonly UrlCredential[]>);

type SignInAt = RunOptions['signInAt'];
type SignInOptions = Pick<RunOptions, 'env' | 'allowPrivate' | 'signal' | 'onNotice'>;

/** How a run names a URL to its workers, since a URL may itself hold a key. */
export function urlDigest(url: string): string {
  return digestText(exactUrl(url));
}

/** The sign-ins of a run. An entry that has nothing to send is bad input. */
export async function runSignIns(options: RunOptions): Promise<SignInAt> {
  if (!options.credentials?.length || options.probe === false) return options.signInAt;
  const signIns = new SignIns(options);
  for (const credential of options.credentials) await signIns.add(credential);
  return (url) => signIns.at(url);
}

/** A worker's sign-ins to the URLs that the run signs in to. To lack one is our fault, not the server's. */
export async function workerSignIns(
  urlDigests: readonly string[],
  own: WorkerCredentials | undefined,
  options: SignInOptions,
): Promise<SignInAt> {
  if (urlDigests.length === 0) return undefined;
  const wanted = new Set(urlDigests);
  const signIns = new SignIns(options);
  const warn = (error: unknown) => options.onNotice?.(messageOf(error));
  const credentials = (typeof own === 'function' ? await own().catch(warn) : own) ?? [];
  for (const credential of credentials) {
    if (wanted.has(urlDigest(credential.url))) await signIns.add(credential).catch(warn);
  }
  return (url) => {
    const signIn = signIns.at(url);
    if (signIn?.credentials || !wanted.has(urlDigest(url))) return signIn;
    throw netError('internal', 'the run signs in to this server, and its worker lacks the credential');
  };
}

/** A slash too many is enough for a credential to go unused. */
export function noteUnlistedCredentials(targets: readonly RunTarget[], options: RunOptions): void {
  const urls = targets.flatMap(({ remotes }) => remotes.map(({ url }) => url));
  const listed = new Set(urls.filter((url) => URL.canParse(url)).map(exactUrl));
  for (const { url } of options.credentials ?? []) {
    if (listed.has(exactUrl(url))) continue;
    options.onNotice?.(
      `no listing has exactly the URL ${secretsInUrl(url).shown}, so its credential is unused`,
    );
  }
}

/** Tells the run of the refusals that its workers met, or that came before it was resumed. */
export async function noteRefusals(store: Store, runId: number, signInAt: SignInAt): Promise<void> {
  if (!signInAt) return;
  for (const url of await gatedUrls(store, runId)) if (URL.canParse(url)) signInAt(url)?.onRefused?.();
}

class SignIns {
  readonly #options: SignInOptions;
  readonly #byUrl = new Map<string, SignIn>();
  /** Each list grows as tokens are refreshed. */
  readonly #secretsByOrigin = new Map<string, string[]>();

  constructor(options: SignInOptions) {
    this.#options = options;
  }

  async add({ url: given, headers, secrets: parts = [] }: UrlCredential): Promise<void> {
    const { env = process.env, allowPrivate, signal, onNotice } = this.#options;
    const url = exactUrl(given);
    const { shown } = secretsInUrl(url);
    const onProblem = (message: string) => onNotice?.(`${shown}: ${message}`);
    const found = await credentialsFor(url, { headers }, env, { allowPrivate, signal, onProblem });
    if (!found) {
      throw new InputError(
        `the credential for ${shown} has no header, and no sign-in is stored: run assay login`,
      );
    }
    const target = { kind: 'http', url, credentials: { ...found, onlyUrl: url } } as const;
    const secrets = this.#secretsByOrigin.get(found.origin) ?? [];
    this.#secretsByOrigin.set(found.origin, secrets);
    secrets.push(...parts, ...secretsOfTarget(target, { urlIsPublic: true }).secrets);
    const onRefused = once(() =>
      onNotice?.(
        `${shown} did not accept its credential, and is reported as gated: the credential is wrong or ` +
          'has expired, or the URL redirects, and no credential follows a redirect',
      ),
    );
    this.#byUrl.set(url, { credentials: notingTokens(target, secrets).credentials, secrets, onRefused });
  }

  at(url: string): SignIn | undefined {
    const secrets = this.#secretsByOrigin.get(new URL(url).origin);
    return secrets && (this.#byUrl.get(exactUrl(url)) ?? { secrets });
  }
}
