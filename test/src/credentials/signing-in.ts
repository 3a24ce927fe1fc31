import { join } from 'node:path';
import { expect } from 'vitest';
import { authorizationServer, gatedServer } from '../../support/authorization-server.js';
import { runCli, startCli } from '../../support/cli.js';
import { tempDir } from '../../support/files.js';
import { eventually } from '../../support/time.js';
import { planted } from '../audit/planted-server.js';

/** An issuer, a server behind it and an empty home. `run` gives a command the server's URL. */
export async function gatedWorld({ issuer: ofIssuer = {}, server: ofServer = {}, env: variables = {} } = {}) {
  const issuer = await authorizationServer(ofIssuer);
  const server = await gatedServer(issuer, planted(ofServer));
  const env = { HOME: tempDir(), ...variables };
  const startLogin = (...flags) =>
    startCli(['login', server.url, '--issuer', issuer.origin, ...flags], { env });
  return {
    issuer,
    server,
    env,
    file: join(env.HOME, '.config/mcp-assay/tokens.json'),
    run: (command, ...flags) => runCli([command, server.url, ...flags], { env }),
    startLogin,
    async login(...flags) {
      const running = startLogin('--no-browser', ...flags);
      await browse(await pageOf(running));
      return running.done;
    },
  };
}

/** The sign-in page that a running `assay login` names. */
export function pageOf(running) {
  const find = () => new URL(/^ {2}(http\S+)$/m.exec(running.stderr())?.[1] ?? running.stderr());
  return eventually(find);
}

export const browse = async (page) => (await fetch(page)).text();

export function expectNoSecret(secrets, ...outputs) {
  const all = JSON.stringify(outputs);
  expect(secrets.filter((secret) => all.includes(secret))).toEqual([]);
}
