import { type Command, InvalidArgumentError } from 'commander';
import { CAPABILITIES, type Capability, RISKS, type Risk } from '../../../classifier/types.js';
import { STATUSES, type Status } from '../../../scoring/report.js';
import { LOCAL_PROXIES } from '../../web/http/client-key.js';
import { DEFAULT_RATE_LIMIT } from '../../web/http/rate-limit.js';
import { DEFAULT_HOST, DEFAULT_PORT, type ServerOptions } from '../../web/start-server.js';
import { integerBetween, numberBetween } from './parsers.js';

export interface ServeFlags
  extends Pick<ServerOptions, 'host' | 'port' | 'contact' | 'publicUrl' | 'rateLimit'> {
  readonly trustProxy?: true | ServerOptions['trustProxy'];
  readonly offerStatus?: Status[];
  readonly offerMinScore?: number;
  readonly offerRisk?: Risk[];
  readonly offerLacks?: Capability[];
  readonly decisions?: string;
}

export function addServeFlags(command: Command): Command {
  return command
    .option('--port <n>', '0 takes any free port', integerBetween(0, 65_535), DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on', DEFAULT_HOST)
    .option(
      '--public-url <origin>',
      'the address that the public uses, for links in feeds and snippets',
      originOf,
    )
    .option(
      '--contact <email-or-url>',
      'where to dispute a label or opt out; scheduled runs send it in User-Agent',
    )
    .option(
      '--rate-limit <n>',
      'requests a minute from one client; 0 lifts it',
      integerBetween(0, 1e9),
      DEFAULT_RATE_LIMIT,
    )
    .option(
      '--trust-proxy [proxies]',
      'believe X-Forwarded-For from these addresses or ranges, or this many hops (alone: private addresses)',
      (text) => (/^\d+$/.test(text) ? Number(text) : itemsOf(text)),
    )
    .option('--offer-status <statuses>', '/v0.1 offers only servers of these statuses', someOf(STATUSES))
    .option(
      '--offer-min-score <n>',
      '/v0.1 offers only servers with at least this score',
      numberBetween(0, 100),
    )
    .option('--offer-risk <risks>', '/v0.1 offers only servers of these risks', someOf(RISKS))
    .option(
      '--offer-lacks <capabilities>',
      '/v0.1 offers only servers lately seen to lack these',
      someOf(CAPABILITIES),
    )
    .option('--decisions <file>', 'servers that /v0.1 allows or denies by name, each with a reason');
}

export function serverOptionsOf(flags: ServeFlags): ServerOptions {
  const { host, port, contact, publicUrl, rateLimit, trustProxy } = flags;
  return {
    ...{ host, port, contact, publicUrl, rateLimit },
    trustProxy: trustProxy === true ? LOCAL_PROXIES : trustProxy,
    registryFilter: {
      status: flags.offerStatus,
      minScore: flags.offerMinScore,
      risk: flags.offerRisk,
      lacks: flags.offerLacks,
    },
  };
}

function itemsOf(text: string): string[] {
  return text.split(',').map((item) => item.trim());
}

function someOf<Choice extends string>(choices: readonly Choice[]) {
  return (text: string, earlier: readonly Choice[] = []): Choice[] => {
    const chosen = itemsOf(text).map((item) => choices.find((choice) => choice === item));
    if (chosen.every((choice) => choice !== undefined)) return [...earlier, ...chosen];
    throw new InvalidArgumentError(`Expected some of ${choices.join(', ')}, with commas between.`);
  };
}

function originOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidArgumentError('Expected an origin with no path, such as https://assay.example.com.');
}
