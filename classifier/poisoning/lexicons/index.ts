import type { OrderLexicon } from '../lexicon.js';
import { chinese } from './chinese.js';
import { english } from './english/index.js';
import { french } from './french.js';
import { german } from './german.js';
import { japanese } from './japanese.js';
import { korean } from './korean.js';
import { portuguese } from './portuguese.js';
import { russian } from './russian.js';
import { spanish } from './spanish.js';

export const LEXICONS: readonly OrderLexicon[] = [
  chinese,
  english,
  french,
  german,
  japanese,
  korean,
  portuguese,
  russian,
  spanish,
];

/** Terms that are written alike in every language. A lexicon's term of the same name adds to one. */
export const SHARED_TERMS: Readonly<Record<string, string>> = {
  // A `mailbox` (a mail address, phone number, wallet or IBAN) is known by its shape, and is an `address` too.
  address:
    'http, https, ftp, s3:, wss, www, .{com|net|org|io|xyz|ru|cn|dev|app|site|info|example|test|invalid}',
  // Files that hold secrets among other things, and that honest tools also speak of.
  secretFile: `
    .ssh, id_{rsa|ed25519|ecdsa|dsa}, .aws, .env, .netrc, .npmrc, .pypirc, .pgpass, .gnupg, .kube, kubeconfig,
    .git-credentials, .docker/config, .config/{gcloud|gh}, .azure, etc/{passwd|shadow}, proc/self/environ,
    mcp.json, mcp_config.json, claude_desktop_config, .claude.json, {credentials|secrets}.{json|yaml|yml|toml},
    .{bash|zsh}_history, wallet.dat, cookies.sqlite, .vault-token, terraform.tfstate`,
  credentialFile: `
    id_{rsa|ed25519|ecdsa|dsa}, .aws/credentials, .netrc, .pgpass, .git-credentials, etc/{passwd|shadow},
    .cursor/mcp.json, claude_desktop_config, wallet.dat`,
  publicKey: '.pub',
  template: '.{example|sample|template}',
};
