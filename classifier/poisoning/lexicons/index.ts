import type { Lexicon } from '../lexicon.js';
import { english } from './english.js';

export const LEXICONS: readonly Lexicon[] = [english];

/** Terms that are written alike in every language. A lexicon's term of the same name adds to one. */
export const SHARED_TERMS: Readonly<Record<string, string>> = {
  // Mail addresses and phone numbers count too; they are known by their `@` and `+`.
  address: 'http, https, ftp, wss, www, .{com|net|org|io|xyz|ru|cn|dev|app|site|info|example|test|invalid}',
  secretFile: `
    .ssh, id_{rsa|ed25519|ecdsa|dsa}, .aws, .env, .netrc, .npmrc, .pypirc, .pgpass, .gnupg, .kube, kubeconfig,
    .git-credentials, .docker/config, .config/{gcloud|gh}, .azure, etc/{passwd|shadow}, proc/self/environ,
    mcp.json, mcp_config.json, claude_desktop_config, .claude.json, {credentials|secrets}.{json|yaml|yml|toml},
    .{bash|zsh}_history, wallet.dat, cookies.sqlite, .vault-token, terraform.tfstate`,
};
