import { isLikelyCredential } from './looks-secret.js';
import { REDACTED } from './redact.js';

/** What each rule finds. */
export const CREDENTIAL_RULES = {
  private_key: 'A PEM private key',
  known_token:
    'A key of AWS, GitHub, GitLab, Slack, Stripe, OpenAI, Anthropic, Google, npm, PyPI or Hugging Face',
  jwt: 'A signed JSON Web Token',
  url_password: 'The password in a URL',
  authorization: 'A token after `Bearer` or `Basic`',
  named_secret: 'A value with a letter and a digit, named like `password`, `api_key` or `SHOP_TOKEN`',
} as const;

interface SecretRule {
  readonly rule: keyof typeof CREDENTIAL_RULES;
  /** The secret is the group `secret`, which ends the match, or else the whole match. */
  readonly pattern: RegExp;
}

const TOKEN_FORMATS = [
  /(?:AKIA|ASIA)[A-Z2-7]{16}\b/,
  /gh[pousr]_[A-Za-z\d]{36,255}/,
  /github_pat_\w{50,255}/,
  /glpat-[\w.-]{20,255}/,
  /xox[abeprs]-\d[\w-]{20,255}/,
  /[sr]k_live_[A-Za-z\d]{20,255}/,
  /sk-(?:(?:ant|proj|svcacct)-[\w-]{32,255}|[A-Za-z\d]{32,255})/,
  /AIza[\w-]{35}/,
  /(?:npm|hf)_[A-Za-z\d]{34,255}/,
  /pypi-AgE[\w-]{50,1000}/,
];
/** A bare `token` or `key` is left out, because page cursors and ids go by those names. */
const SECRET_NAME =
  '(?:password|passwd|secret|(?:api|access|secret|private|account)[_-]?key|(?:access|refresh|auth|api|session)[_-]?token)';
/** The name of a variable, such as `GITHUB_TOKEN`. */
const TOKEN_VARIABLE = '_TOKEN(?<!(?:PAGE|NEXT|CONTINUATION)_TOKEN)';
const SECRET_KEYS = [new RegExp(`${SECRET_NAME}$`, 'i'), new RegExp(`${TOKEN_VARIABLE}$`)];
// The lookahead leaves out code that calls a function, such as `password = utf8_decode(raw)`.
const ASSIGNED_VALUE = String.raw`\\?["']? {0,3}[:=](?! {1,3}[\w.]{1,100}\() {0,3}\\?["']?(?<secret>[^\s"'\x60\\,;&<>(){}[\]]{8,4000})`;
/** A word also starts after the `\n` of JSON inside a string, where `\b` sees no boundary. */
const WORD_START = String.raw`(?<!\w(?<!\\[nrt]))`;

const RULES: readonly SecretRule[] = [
  {
    rule: 'private_key',
    pattern:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\w\s+/=\\:,.]|-(?!----)){64,16000}(?:-----END [A-Z ]{1,40}-----)?/g,
  },
  {
    rule: 'known_token',
    pattern: new RegExp(`${WORD_START}(?:${TOKEN_FORMATS.map(({ source }) => source).join('|')})`, 'g'),
  },
  { rule: 'jwt', pattern: /(?<![\w-](?<!\\[nrt]))eyJ[\w-]{10,2000}\.eyJ[\w-]{10,16000}\.[\w-]{20,2000}/g },
  { rule: 'url_password', pattern: /:\/\/[^\s:/@"']{0,100}:(?<secret>[^\s/@"'\\]{6,200})(?=@)/g },
  { rule: 'authorization', pattern: /\b(?:[Bb]earer|Basic) (?<secret>[\w.~+/=-]{20,4000})/g },
  { rule: 'named_secret', pattern: new RegExp(SECRET_NAME + ASSIGNED_VALUE, 'gi') },
  { rule: 'named_secret', pattern: new RegExp(TOKEN_VARIABLE + ASSIGNED_VALUE, 'g') },
];

const SHORTEST_SECRET = 8;
const SAMPLE = /example|x{6}|^(?:my)?passw(?:or)?d\d*$|^\$\{|^(?:process\.env|os\.environ)\./i;

export interface RedactedText {
  readonly text: string;
  /** The rules that matched. Empty when the text is unchanged. */
  readonly rules: readonly string[];
}

/** Replaces the credentials that can be told by their form in free text. `key` is the JSON key that holds it. */
export function redactCredentials(original: string, key = ''): RedactedText {
  if (original.length < SHORTEST_SECRET) return { text: original, rules: [] };
  if (SECRET_KEYS.some((name) => name.test(key)) && !/\s/.test(original) && isReal(original))
    return { text: REDACTED, rules: ['named_secret'] };
  const rules = new Set<string>();
  let text = original;
  for (const { rule, pattern } of RULES) {
    // Nearly every text is clean, and a search costs less than a replacement that finds nothing.
    if (text.search(pattern) === -1) continue;
    text = text.replace(pattern, (match: string, group: unknown) => {
      const secret = typeof group === 'string' ? group : match;
      if (rule !== 'private_key' && !isReal(secret, rule)) return match;
      rules.add(rule);
      return match.slice(0, -secret.length) + REDACTED;
    });
  }
  return { text, rules: [...rules] };
}

/** Where the form alone proves nothing, a value needs letters and a digit, which names in code seldom have. */
function isReal(secret: string, rule = 'named_secret'): boolean {
  if (secret === REDACTED || SAMPLE.test(secret) || !isLikelyCredential(secret)) return false;
  const needsMix = rule === 'named_secret' || rule === 'authorization';
  return !needsMix || (/\d/.test(secret) && /[a-z]/i.test(secret));
}
