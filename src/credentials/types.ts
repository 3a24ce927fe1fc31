import type { Credentials, Environment } from '../net/index.js';

/** An OAuth client that an authorization server already knows. */
export interface OAuthClient {
  readonly clientId: string;
  readonly clientSecret: string;
  /** Separated by spaces. Default: what the server asks for. */
  readonly scope?: string;
  /** The only authorization server that may have the secret. Default: the first that accepted it. */
  readonly issuer?: string;
}

/** What the user holds for one server. */
export interface CredentialSpec {
  readonly headers?: Readonly<Record<string, string>>;
  /** Paths of PEM files. `key` may be left out when `cert` holds the key too. */
  readonly cert?: string;
  readonly key?: string;
  readonly ca?: string;
  /** For the client-credentials grant, in place of a stored sign-in. */
  readonly oauth?: OAuthClient;
}

/** What a census sends to one exact URL. */
export interface UrlCredential {
  readonly url: string;
  /** Without `Authorization`, the token that `assay login` stored for the URL is sent too. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Parts of the headers that are redacted by themselves too. */
  readonly secrets?: readonly string[];
}

export interface CredentialOptions {
  /** Lets the server name an authorization server at a private address. */
  readonly allowPrivate?: boolean;
  readonly signal?: AbortSignal;
  /** Told, in one line, why a token could not be renewed. */
  readonly onProblem?: (message: string) => void;
}

/** What it takes to speak to one server and its authorization server. */
export interface OAuthContext extends CredentialOptions {
  readonly url: string;
  readonly env: Environment;
  /** Headers and certificates for the server's own origin. */
  readonly credentials: Credentials;
  /** An issuer that the user typed, which may therefore be private. */
  readonly issuer?: string;
}

export type Bearer = NonNullable<Credentials['bearer']>;
