// Lock files record launches as `isSecretName` and `looksLikeKey` redact them. If either changes its answer
// for a launch, `verify` reports that launch as changed.

const SECRET_NAME =
  /key(?![a-z])|apikey|token|secret|passw|pwd|passphrase|credential|auth(?!or(?!iz))|bearer|cookie|session|signature|(?<![a-z])(?:sig|pat|pass|jwt|code)(?![a-z])/i;
/** `--no-auth`, `--max-tokens` and `--key-file` are about secrets, and hold none. */
const NAME_OF_SETTING = /^-*(?:no|max)[-_]|[-_](?:mode|type|file|path|dir|limit)$/i;
const KNOWN_KEY_PREFIX = /^(?:[sprx]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{10,}$/;
const LONG_RANDOM_RUN = /^(?=.*\d)(?=.*[a-z])(?=(?:.*[^a-z0-9])?[a-z0-9]{20})[\w.~+=-]{20,}$/i;
const CREDENTIAL_HEADER = /^(?!mcp-|idempotency-).*(?:auth|cookie|key|token|secret)/;

const MIN_CREDENTIAL_LENGTH = 6;
const NOT_A_CREDENTIAL = [
  /^(?:true|false|enabled|disabled|required|optional|default|oauth2?|none|null|\d{1,7})$/i,
  // Paths, addresses, and references that something else fills in.
  /^(?:[~.]{0,2}[\\/][\w.@ -]+(?:[\\/][\w.@ -]+)*$|[A-Za-z]:[\\/]|\w+:\/\/|\$[A-Z_][A-Z\d_]*$|%\w+%$|\$?\{\{.*\}\}$)|\.(?:json|pem|key)$/,
  // Placeholders copied from a manual.
  /^<.*>$|(?:^|[-_ ])your[-_ ]|[-_ ]here$|^(?:change|replace)[-_ ]?me$|^placeholder$|[x*.]{5}$|\.{3}$/i,
];

/** Whether the name of a header, variable, flag, query parameter or JSON key says that its value is secret. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !NAME_OF_SETTING.test(name);
}

/** Whether a value has the shape of a key, whatever its name: a known prefix, or a long random run. */
export function looksLikeKey(value: string): boolean {
  return KNOWN_KEY_PREFIX.test(value) || LONG_RANDOM_RUN.test(value);
}

/**
 * Whether a secret that was found is worth a warning: it is no setting, path or placeholder.
 * Redaction does not ask this, because hiding too much is harmless and a false warning is not.
 */
export function isLikelyCredential(secret: string): boolean {
  return secret.length >= MIN_CREDENTIAL_LENGTH && !NOT_A_CREDENTIAL.some((pattern) => pattern.test(secret));
}

/**
 * The headers (with lower-case names) that identify a caller, as one text to compare. This differs from
 * `isSecretName`: a key's public id tells callers apart, and a signature changes with every request.
 */
export function credentialsIn(headers: Readonly<Record<string, string>>): string {
  return Object.keys(headers)
    .filter((name) => CREDENTIAL_HEADER.test(name))
    .sort()
    .map((name) => `${name}: ${headers[name]}`)
    .join('\n');
}
