import type { Command } from 'commander';
import { visibleLine } from '../../common/text/visible-text.js';
import {
  type AccountOptions,
  login,
  logout,
  type SignedIn,
  type SignedOut,
} from '../../credentials/login.js';
import { openBrowser } from '../../credentials/open-browser.js';
import { secretsOfTarget } from '../../mcp/target-secrets.js';
import { httpTarget } from '../../probes/http-target.js';
import type { Context } from '../context.js';
import { examples, integerBetween, numberBetween } from '../flags/parsers.js';
import { addCredentialOptions, type CredentialFlags, clientSecretOf, parseHeaders } from '../flags/target.js';

interface LoginFlags extends CredentialFlags {
  readonly browser: boolean;
  readonly callbackPort?: number;
  /** In seconds. */
  readonly timeout: number;
  readonly logout?: boolean;
  readonly json?: boolean;
}

const EXAMPLES = examples(
  'assay login https://mcp.example.com/mcp',
  'assay login https://mcp.example.com/mcp --scope "read write" --no-browser',
  'assay login https://mcp.example.com/mcp --client-id my-app --callback-port 8976',
  'assay login https://mcp.example.com/mcp --logout',
);

export function define(command: Command, context: Context): void {
  addCredentialOptions(command)
    .argument('<url>', "the server's URL, as you will give it to other commands")
    .option('--no-browser', 'print the address of the sign-in page, and open nothing')
    .option(
      '--callback-port <port>',
      'where on 127.0.0.1 the browser comes back (default: any)',
      integerBetween(1, 65_535),
    )
    .option('--timeout <seconds>', 'the longest wait for the browser', numberBetween(0.01, 3600), 300)
    .option('--allow-private', 'let the server name an issuer at a private address')
    .option('--logout', 'forget the sign-in, and ask the issuer to end it')
    .option('--json', 'print the outcome as JSON')
    .addHelpText('after', EXAMPLES)
    .action(async (typed: string) => {
      const flags = command.opts<LoginFlags>();
      const target = httpTarget(typed, parseHeaders(flags.header, context.io.env));
      const { shown } = secretsOfTarget(target);
      const account = { ...accountOf(flags, context), headers: target.credentials?.headers };
      const outcome = await (flags.logout
        ? logout(target.url, account)
        : signIn(target.url, account, flags, context));
      if (flags.json) context.printJson({ url: shown, ...outcome });
      else
        context.print(
          'removed' in outcome ? renderSignedOut(shown, outcome) : renderSignedIn(shown, outcome),
        );
    });
}

function accountOf({ cert, key, ca, issuer, allowPrivate }: LoginFlags, context: Context): AccountOptions {
  return {
    cert,
    key,
    ca,
    issuer,
    allowPrivate,
    onProblem: context.warn,
    env: context.io.env,
    signal: context.io.interrupted(),
  };
}

function signIn(url: string, account: AccountOptions, flags: LoginFlags, context: Context) {
  const { clientId, scope, callbackPort } = flags;
  const visit = async (page: URL) => {
    context.note(`To sign in, open this page in a browser on this machine:\n\n  ${page.href}\n`);
    if (flags.browser && !(await openBrowser(page, account.env)))
      context.note('No browser could be started.');
  };
  const clientSecret = clientSecretOf(flags, account.env);
  return login(url, {
    ...account,
    clientId,
    clientSecret,
    scope,
    callbackPort,
    timeoutMs: flags.timeout * 1000,
    visit,
  });
}

function renderSignedIn(url: string, { issuer, scopes, renewable, file }: SignedIn): string {
  const renewal = renewable
    ? 'It is renewed as needed.'
    : 'It cannot be renewed: sign in again when it expires.';
  return [
    `Signed in to ${url} through ${visibleLine(issuer)}.`,
    `Scopes: ${visibleLine(scopes.join(' ')) || 'none named'}`,
    `The token is in ${file}. ${renewal}`,
  ].join('\n');
}

function renderSignedOut(url: string, { removed, revoked }: SignedOut): string {
  if (!removed) return `There was no sign-in to ${url}.`;
  const fate = revoked
    ? 'The issuer has revoked the token.'
    : 'The token is deleted here, but was not revoked.';
  return `Signed out of ${url}. ${fate}`;
}
