import type { EarlierVisit } from '../../scoring/observation/carried.js';
import type { Remote } from '../../scoring/observation/listing.js';
import type { Endpoint, NotProbedReason } from '../../scoring/observation/observation.js';
import { type Probes, unattemptedProbes } from '../../scoring/observation/probes.js';
import { statusOf } from '../../scoring/status.js';
import { redactSecrets } from '../common/secrets/index.js';
import { isHttpUrl } from '../common/text/http-url.js';
import {
  type Credentials,
  createHttp,
  failureOfError,
  type Http,
  type HttpOptions,
  type HttpRequest,
  isPlainlyPrivate,
} from '../net/index.js';
import { type DocumentSharer, SharedDocuments } from './documents/fetch-documents.js';
import { probeQuietly, type QuietResult } from './running/quiet-night.js';
import { runProbes, withoutVolatile } from './running/run-probes.js';

// `{tenant}`, also percent-encoded, and the `<your-key>` that publishers write in its place.
const PLACEHOLDER = /\{[^{}]*\}|%7B[\w.-]*%7D|<[^<>]+>/i;

/** How to treat a URL on an origin that the operator has a credential for. */
export interface SignIn {
  /** Absent for the origin's other URLs. */
  readonly credentials?: Credentials;
  /** All that the origin has been sent, and so might echo. */
  readonly secrets: readonly string[];
  readonly onRefused?: () => void;
}

export interface ProberOptions
  extends Pick<
    HttpOptions,
    | 'allowPrivate'
    | 'allowedOrigins'
    | 'timeoutMs'
    | 'hostRate'
    | 'contact'
    | 'isOptedOut'
    | 'pacer'
    | 'resolver'
    | 'env'
    | 'signal'
  > {
  /** Whether other listings name this origin too, so that its well-known card may be theirs. */
  readonly isSharedOrigin?: (origin: string) => boolean;
  readonly shareDocument?: DocumentSharer;
  /** What it throws is recorded as our own fault. */
  readonly signInAt?: (url: string) => SignIn | undefined;
}

/** Probes strangers' remotes. It sends only the credentials of `signInAt`, and fetches an origin's shared documents once. */
export interface Prober {
  /**
   * Never rejects: whatever goes wrong is in the result. `onBytes` hears of this remote's own replies. With
   * `earlier`, an unchanged remote is not sent the probes that the result's `carried` names.
   */
  probeRemote(
    remote: Remote,
    onBytes?: HttpRequest['onBytes'],
    alsoPlainTools?: boolean,
    earlier?: EarlierVisit,
  ): Promise<Endpoint>;
  /** Ends every probe and closes every socket. */
  close(): Promise<void>;
}

export function createProber(options: ProberOptions = {}): Prober {
  const closing = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, closing.signal]) : closing.signal;
  const http = createHttp({ ...options, signal, credentials: [] });
  const { timeoutMs, env } = options;
  const setting = {
    sharedDocuments: new SharedDocuments(http, options.shareDocument),
    timeoutMs,
    env,
    signal,
  };

  // A document that may echo a secret is not passed to other processes, since that goes through the store.
  const unshared = new SharedDocuments(http);

  async function probeRemote(
    { url, type }: Remote,
    onBytes?: HttpRequest['onBytes'],
    alsoPlainTools?: boolean,
    earlier?: EarlierVisit,
  ): Promise<Endpoint> {
    const counted: Http = { ...http, request: (to, request) => http.request(to, { ...request, onBytes }) };
    const listed = { kind: 'remote', url, declaredTransport: type } as const;
    const probed = (probes: Probes, sharedOrigin: boolean, authenticated = false): Endpoint => ({
      probed: true,
      ...listed,
      sharedOrigin,
      authenticated,
      probes,
    });
    try {
      const reason = reasonNotToProbe(url.trim(), options);
      if (reason) return { probed: false, ...listed, reason };
      // A password in a listed URL is somebody's credential, and we send none.
      const address = Object.assign(new URL(url), { username: '', password: '', hash: '' });
      const sharedOrigin = options.isSharedOrigin?.(address.origin) ?? false;
      const signIn = options.signInAt?.(address.href);
      const { credentials, secrets = [] } = signIn ?? {};
      const authenticated = credentials !== undefined;
      const target = { kind: 'http', url: address.href, transport: type, credentials } as const;
      const own = { ...setting, ...(signIn && { sharedDocuments: unshared }), http: counted, alsoPlainTools };
      const { probes, carried }: QuietResult =
        earlier?.authenticated === authenticated
          ? await probeQuietly(target, own, earlier)
          : { probes: await runProbes(target, own) };
      const endpoint = probed(withoutVolatile(redactSecrets(probes, secrets)), sharedOrigin, authenticated);
      if (statusOf(endpoint).status === 'auth_required') signIn?.onRefused?.();
      return { ...endpoint, ...(carried && { carried }) };
    } catch (error) {
      return probed({ ...unattemptedProbes(true), handshake: failureOfError(error) }, false);
    }
  }

  return {
    probeRemote,
    async close() {
      closing.abort();
      await http.close();
    },
  };
}

/** A prober that contacts nobody. It still tells a URL that nobody could probe from one that was skipped. */
export const skippingProber: Prober = {
  probeRemote: async ({ url, type }) => {
    return {
      probed: false,
      kind: 'remote',
      url,
      declaredTransport: type,
      reason: defectOfUrl(url.trim()) ?? 'skipped',
    };
  },
  close: async () => undefined,
};

function defectOfUrl(url: string): NotProbedReason | undefined {
  if (PLACEHOLDER.test(url)) return 'templated_url';
  return isHttpUrl(url) ? undefined : 'no_endpoint';
}

function reasonNotToProbe(url: string, options: ProberOptions): NotProbedReason | undefined {
  const defect = defectOfUrl(url);
  if (defect) return defect;
  if (options.isOptedOut?.(url)) return 'opted_out';
  const { origin, hostname } = new URL(url);
  const isAllowed = options.allowPrivate || options.allowedOrigins?.includes(origin);
  return !isAllowed && isPlainlyPrivate(hostname) ? 'private_address' : undefined;
}
