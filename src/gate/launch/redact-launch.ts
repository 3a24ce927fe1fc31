import {
  MIN_DISTINCTIVE_LENGTH,
  REDACTED,
  redactTemplate,
  referencesOnly,
  secretsInArgumentTemplate,
  secretsInUrlTemplate,
  secretsInValueTemplate,
} from '../../common/secrets/index.js';
import type { GivenCredentials } from '../given-credentials.js';
import { type Launch, type LocalLaunch, mapValues, type RemoteLaunch } from './launch.js';
import { findPackage } from './package-of.js';

const SHELL_SYNTAX = /\$\(|[`|&<>]/;

/** Variables that choose what code runs. Their values are kept, because changing one changes the command. */
const CHOOSES_CODE =
  /^(?:PATH|NODE_(?:OPTIONS|PATH)|PYTHON(?:PATH|HOME)|LD_(?:PRELOAD|LIBRARY_PATH)|DYLD_\w+|BASH_ENV|NPM_CONFIG_REGISTRY|(?:PIP|UV)_(?:\w+_)?INDEX(?:_URL)?|DOCKER_HOST)$/i;

/** A launch as it may be shown and kept: with its names and references, and none of its secrets. */
export function redactLaunch(launch: Launch): Launch {
  return launch.kind === 'http' ? redactRemote(launch) : redactLocal(launch);
}

export function redactGivenCredentials(credentials: GivenCredentials): GivenCredentials {
  const { headers, oauth } = credentials;
  return {
    ...credentials,
    headers: headers && mapValues(headers, referencesOnly),
    oauth: oauth && { ...oauth, clientSecret: referencesOnly(oauth.clientSecret) },
  };
}

function redactRemote(launch: RemoteLaunch): RemoteLaunch {
  const { url, headers, headersHelper } = launch;
  const known = distinctiveSecrets(headers);
  return {
    ...launch,
    url: redactTemplate(url.replace(/#.*/s, ''), [...secretsInUrlTemplate(url), ...known]),
    headers: mapValues(headers, referencesOnly),
    headersHelper: headersHelper && redactScript(headersHelper, known),
  };
}

function redactLocal(launch: LocalLaunch): LocalLaunch {
  const known = distinctiveSecrets(launch.env);
  const packageIndex = findPackage(launch)?.index;
  const args = launch.args.map((argument, index) => {
    const previous = launch.args[index - 1] ?? '';
    // `token-server==1.2` looks like a secret's name and value, and a new version must show.
    if (index === packageIndex)
      return redactTemplate(argument, argument.includes('://') ? secretsInUrlTemplate(argument) : []);
    if (/^(?:-l?c|\/c|-command)$/i.test(previous)) return redactScript(argument, known);
    const [, name, value] = /^([\w-]+: *)(.+)$/s.exec(argument) ?? [];
    if (/^(?:-H|--header)$/.test(previous) && value) return `${name}${referencesOnly(value)}`;
    return redactTemplate(argument, [...secretsInArgumentTemplate(argument, previous), ...known]);
  });
  const command = /\s/.test(launch.command) ? redactScript(launch.command, known) : launch.command;
  const env = mapValues(launch.env, (value, name) =>
    CHOOSES_CODE.test(name) ? redactScript(value, known) : referencesOnly(value),
  );
  return { ...launch, command, args, env };
}

function distinctiveSecrets(values: Readonly<Record<string, string>>): string[] {
  return Object.entries(values)
    .flatMap(([name, value]) => secretsInValueTemplate(name, value))
    .filter((secret) => secret.length >= MIN_DISTINCTIVE_LENGTH);
}

/** Shell syntax in place of a secret gets its own mark, so that `verify` sees the change. */
function redactScript(script: string, known: readonly string[]): string {
  const secrets = [...secretsInArgumentTemplate(script), ...known];
  return redactTemplate(script, secrets, (secret) =>
    SHELL_SYNTAX.test(secret) ? `$(${REDACTED})` : REDACTED,
  );
}
