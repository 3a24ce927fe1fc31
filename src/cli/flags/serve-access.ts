import type { Command } from 'commander';
import { readText } from '../../common/files/read-text.js';
import type { Environment } from '../../net/index.js';
import { checkToken } from '../../web/http/require-token.js';
import type { AppOptions } from '../../web/index.js';

export interface AccessFlags {
  readonly tokenFile?: string;
  readonly metricsTokenFile?: string;
  readonly metrics: boolean;
}

/** No flag takes a token itself, since the process list would show it. */
export function addAccessFlags(command: Command): Command {
  return command
    .option(
      '--token-file <file>',
      'require this bearer token; a browser gives it as the password (default: ASSAY_SERVE_TOKEN)',
    )
    .option(
      '--metrics-token-file <file>',
      'require this token for /metrics, in place of the other (default: ASSAY_METRICS_TOKEN)',
    )
    .option('--no-metrics', 'do not serve /metrics');
}

export async function tokensOf(
  flags: AccessFlags,
  env: Environment,
): Promise<Pick<AppOptions, 'token' | 'metricsToken'>> {
  // An empty variable is refused, or a secret that failed to load would open the site.
  const read = async (path: string | undefined, variable: string) => {
    const text = path === undefined ? env[variable] : await readText(path);
    return text === undefined ? undefined : checkToken(text.trim(), path ?? variable);
  };
  return {
    token: await read(flags.tokenFile, 'ASSAY_SERVE_TOKEN'),
    metricsToken: await read(flags.metricsTokenFile, 'ASSAY_METRICS_TOKEN'),
  };
}
