import type { FileMistake } from '../../common/files/file-mistakes.js';
import type { JsonPath } from '../../common/files/line-finder.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import { type ContractServer, type ContractsFile, NO_TIER, type Tier } from './schema.js';

const FOR_URL = ['transport', 'headers', 'cert', 'key', 'ca', 'oauth', 'login'];
const FOR_COMMAND = ['args', 'cwd', 'env'];

export function* checkUrl(url: string | undefined, path: JsonPath): Generator<FileMistake> {
  if (url === undefined || isHttpUrl(url)) return;
  yield { path, problem: 'must be a URL such as http://127.0.0.1:3000/mcp' };
}

export function* checkOneOf(holder: object, keys: [string, string], path: JsonPath): Generator<FileMistake> {
  const given = givenKeys(holder, keys).length;
  if (given !== 1) yield { path, problem: `needs ${keys.join(' or ')}${given > 1 ? ', not both' : ''}` };
}

export function* checkAbsent(
  holder: object,
  keys: string[],
  path: JsonPath,
  problem: string,
): Generator<FileMistake> {
  for (const key of givenKeys(holder, keys)) yield { path: [...path, key], problem };
}

export function* checkTierName(
  tier: string | undefined,
  file: ContractsFile,
  path: JsonPath,
): Generator<FileMistake> {
  const { tiers = {} } = file;
  if (tier === undefined || tier === NO_TIER || Object.hasOwn(tiers, tier)) return;
  const known = new Set([...Object.keys(tiers), NO_TIER]);
  yield { path, problem: `there is no tier ${tier}; the tiers are ${[...known].join(', ')}` };
}

/** The mistakes in the servers and tiers that their schema cannot see. */
export function* checkServers(file: ContractsFile): Generator<FileMistake> {
  yield* serverMistakes(file.server, ['server']);
  yield* checkTiers(file.tiers, file.server, file, ['tiers']);
  yield* checkTierName(file.defaults?.tier, file, ['defaults', 'tier']);
  if (!file.parity) return;
  yield* serverMistakes(file.parity, ['parity']);
  yield* checkTiers(file.parity.tiers, file.parity, file, ['parity', 'tiers']);
}

function* serverMistakes(server: ContractServer, path: JsonPath): Generator<FileMistake> {
  yield* checkOneOf(server, ['url', 'command'], path);
  yield* checkUrl(server.url, [...path, 'url']);
  yield* checkCredentials(server, server, path);
}

function* checkTiers(
  tiers: ContractsFile['tiers'],
  server: ContractServer,
  file: ContractsFile,
  path: JsonPath,
) {
  for (const [name, tier] of Object.entries(tiers ?? {})) {
    yield* checkTierName(name, file, [...path, name]);
    yield* checkCredentials(tier, server, [...path, name]);
    if (name !== NO_TIER && !(tier.headers ?? tier.cert ?? tier.oauth ?? tier.env ?? tier.login)) {
      yield { path: [...path, name], problem: 'needs credentials: headers, cert, oauth, login or env' };
    }
    for (const [index, included] of (tier.includes ?? []).entries()) {
      yield* checkTierName(included, file, [...path, name, 'includes', index]);
    }
  }
}

function* checkCredentials(
  holder: ContractServer | Tier,
  server: ContractServer,
  path: JsonPath,
): Generator<FileMistake> {
  if (server.url === undefined) yield* checkAbsent(holder, FOR_URL, path, 'needs a server with a url');
  else yield* checkAbsent(holder, FOR_COMMAND, path, 'needs a server with a command');
  yield* checkUrl(holder.oauth?.issuer, [...path, 'oauth', 'issuer']);
}

function givenKeys(holder: object, keys: readonly string[]): string[] {
  return keys.filter((key) => Reflect.get(holder, key) !== undefined);
}
