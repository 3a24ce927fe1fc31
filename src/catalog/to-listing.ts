import { z } from 'zod';
import { isObject, type JsonObject, textOf } from '../../json/values.js';
import {
  type ListedPackage,
  type Listing,
  listingSchema,
  type Remote,
} from '../../scoring/observation/listing.js';
import { isHttpUrl } from '../common/text/http-url.js';
import { visibleLine } from '../common/text/visible-text.js';
import {
  readArguments,
  readInputs,
  readPackageInputs,
  variablesOf,
  withoutUndefined,
} from './read-inputs.js';
import type { SplitRow } from './server-json.js';

export const MAX_REMOTES = 32;
export const MAX_PACKAGES = 100;
export const MAX_URL_LENGTH = 2048;
export const MAX_WARNINGS = 20;
const RFC_3339 = z.iso.datetime({ offset: true });

type Warn = (code: string, message: string) => void;

/** One of a server.json's two lists. `read` gives an item, or the reason that it is of no use. */
interface ListRules<Item> {
  readonly noun: 'remote' | 'package';
  readonly limit: number;
  read(item: JsonObject): Item | string;
  keyOf(item: Item): unknown[];
}

const REMOTES: ListRules<Remote> = {
  noun: 'remote',
  limit: MAX_REMOTES,
  read: readRemote,
  keyOf: ({ type, url }) => [type, url],
};

const PACKAGES: ListRules<ListedPackage> = {
  noun: 'package',
  limit: MAX_PACKAGES,
  read: readPackage,
  keyOf: ({ registryType, identifier, version, transport }) => [registryType, identifier, version, transport],
};

/** Reads what can be read of a row. Whatever is left out becomes one of the listing's warnings. */
export function toListing(name: string, { serverJson, state }: SplitRow): Listing {
  const warnings: Listing['warnings'] = [];
  const warn: Warn = (code, message) => {
    if (warnings.length < MAX_WARNINGS) warnings.push({ code, message });
  };
  const text = (field: string) => {
    const value = serverJson[field] ?? '';
    if (typeof value !== 'string') warn('invalid_field', `${field} is not text, and was left out.`);
    return textOf(value);
  };
  return withoutUndefined({
    name,
    title: text('title'),
    description: text('description'),
    version: text('version'),
    websiteUrl: text('websiteUrl'),
    repository: readRepository(serverJson.repository, warn),
    status: readStatus(state.status, warn),
    statusMessage: textOf(state.statusMessage),
    publishedAt: timeOf(state.publishedAt),
    updatedAt: timeOf(state.updatedAt),
    remotes: readList(serverJson.remotes, REMOTES, warn),
    packages: readList(serverJson.packages, PACKAGES, warn),
    warnings,
  });
}

function readRepository(repository: unknown, warn: Warn): Listing['repository'] {
  if (repository === undefined || repository === null) return undefined;
  const fields = isObject(repository) ? repository : { url: repository };
  const url = textOf(fields.url);
  if (url)
    return withoutUndefined({ url, source: textOf(fields.source), subfolder: textOf(fields.subfolder) });
  warn('empty_repository', 'repository has no url, so it counts as no repository.');
  return undefined;
}

function readStatus(status: unknown, warn: Warn): Listing['status'] {
  const given = textOf(status) ?? 'active';
  const known = listingSchema.shape.status.options.find((option) => option === given.trim().toLowerCase());
  if (!known)
    warn('unknown_status', `The status "${visibleLine(given, 40)}" is unknown, and counts as active.`);
  return known ?? 'active';
}

function readList<Item extends object>(list: unknown, rules: ListRules<Item>, warn: Warn): Item[] {
  const { noun, limit } = rules;
  if (list === undefined || list === null) return [];
  if (!Array.isArray(list)) {
    warn(`invalid_${noun}`, `${noun}s is not a list, and was left out.`);
    return [];
  }
  const items = new Map<string, Item>();
  for (const [index, given] of list.entries()) {
    if (items.size === limit) {
      warn(`too_many_${noun}s`, `Only the first ${limit} of ${list.length} ${noun}s were read.`);
      break;
    }
    const item = isObject(given) ? rules.read(given) : 'is not an object';
    if (typeof item === 'string') {
      warn(`invalid_${noun}`, `${noun}s[${index}] ${item}, and was left out.`);
      continue;
    }
    const key = JSON.stringify(rules.keyOf(item));
    if (items.has(key))
      warn(`duplicate_${noun}`, `${noun}s[${index}] repeats an earlier one, and was left out.`);
    else items.set(key, item);
  }
  return [...items.values()];
}

function readRemote(remote: JsonObject): Remote | string {
  const url = textOf(remote.url)?.trim();
  if (!url) return 'has no url';
  if (url.length > MAX_URL_LENGTH) return `has a url of over ${MAX_URL_LENGTH} characters`;
  if (!isWebAddress(url)) return `has the url "${visibleLine(url, 80)}", which is not an HTTP address`;
  return {
    type: textOf(remote.type) ?? 'streamable-http',
    url,
    headers: readInputs(remote.headers),
    variables: readInputs(variablesOf(remote)),
  };
}

/** A template cannot be parsed until it is filled in, and its first variable may hold the scheme. */
function isWebAddress(url: string): boolean {
  if (/[\p{Cc}\p{Cs}]/u.test(url)) return false;
  if (/\{[^{}]+\}/.test(url)) return /^(https?:\/\/|\{)/i.test(url);
  return isHttpUrl(url);
}

function readPackage(listed: JsonObject): ListedPackage | string {
  const identifier = textOf(listed.identifier);
  if (!identifier) return 'has no identifier';
  const transport = isObject(listed.transport) ? listed.transport : {};
  return withoutUndefined({
    registryType: textOf(listed.registryType) ?? 'unknown',
    identifier,
    version: textOf(listed.version),
    transport: textOf(transport.type) ?? 'stdio',
    runtimeHint: textOf(listed.runtimeHint),
    environmentVariables: readPackageInputs(listed.environmentVariables),
    packageArguments: readArguments(listed.packageArguments),
    runtimeArguments: readArguments(listed.runtimeArguments),
    transportUrl: textOf(transport.url),
    registryBaseUrl: textOf(listed.registryBaseUrl),
    fileSha256: textOf(listed.fileSha256),
  });
}

/** In RFC 3339, as given where it was given so. */
function timeOf(value: unknown): string | undefined {
  if (typeof value !== 'string' || !/^\d{4}-\d\d-\d\d[\dTZ :.+-]*$/.test(value)) return undefined;
  if (RFC_3339.safeParse(value).success) return value;
  return Number.isNaN(Date.parse(value)) ? undefined : new Date(value).toISOString();
}
