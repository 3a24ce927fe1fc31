import { isObject, type JsonObject } from '../../json/values.js';

/** Only the format's own keys are respelled: a publisher's keys are data. */
const TODAYS_KEYS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    environment_variables: 'environmentVariables',
    file_sha256: 'fileSha256',
    is_latest: 'isLatest',
    is_repeated: 'isRepeated',
    is_required: 'isRequired',
    is_secret: 'isSecret',
    mime_type: 'mimeType',
    package_arguments: 'packageArguments',
    published_at: 'publishedAt',
    registry_base_url: 'registryBaseUrl',
    registry_name: 'registryType',
    registry_type: 'registryType',
    release_date: 'publishedAt',
    runtime_arguments: 'runtimeArguments',
    runtime_hint: 'runtimeHint',
    status_message: 'statusMessage',
    transport_type: 'transportType',
    updated_at: 'updatedAt',
    value_hint: 'valueHint',
    version_detail: 'versionDetail',
    website_url: 'websiteUrl',
  }),
);

export const OFFICIAL_META = 'io.modelcontextprotocol.registry/official';
const REGISTRY_KEYS = [
  OFFICIAL_META,
  'io.modelcontextprotocol.registry',
  'x-io.modelcontextprotocol.registry',
];

export interface SplitRow {
  readonly serverJson: JsonObject;
  /** What the registry says of the row: `status`, `isLatest`, `publishedAt` and so on. */
  readonly state: JsonObject;
}

/** The server.json in a row, as it stands. Before October 2025 a row was its server.json. */
export function serverOf(row: JsonObject): JsonObject {
  return isObject(row.server) ? row.server : row;
}

/** Parts a row of any age into the publisher's server.json and the registry's state, in today's spelling. */
export function splitRow(row: JsonObject): SplitRow {
  const { status, versionDetail, _meta, ...server } = respell(serverOf(row));
  const { version, ...release } = isObject(versionDetail) ? versionDetail : {};
  const publishersMeta = Object.entries(isObject(_meta) ? _meta : {}).filter(
    ([key]) => !REGISTRY_KEYS.includes(key),
  );

  if (version !== undefined) server.version ??= version;
  if (Array.isArray(server.remotes)) server.remotes = server.remotes.map(todaysRemote);
  if (Array.isArray(server.packages)) server.packages = server.packages.map(todaysPackage);
  if (isObject(_meta)) server._meta = Object.fromEntries(publishersMeta);
  return { serverJson: server, state: { status, ...release, ...respell(registryStateOf(row)) } };
}

/** Only the outermost `_meta` counts, because a publisher writes the one inside a wrapped server.json. */
export function registryStateOf(row: JsonObject): JsonObject {
  const meta = isObject(row._meta) ? row._meta : row;
  return REGISTRY_KEYS.map((key) => meta[key]).find(isObject) ?? {};
}

function respell(object: JsonObject): Record<string, unknown> {
  const entries: [string, unknown][] = [];
  for (const [key, value] of Object.entries(object)) {
    const todays = TODAYS_KEYS.get(key) ?? key;
    if (todays === key || !Object.hasOwn(object, todays)) entries.push([todays, respellUnder(key, value)]);
  }
  return Object.fromEntries(entries);
}

function respellUnder(key: string, value: unknown): unknown {
  if (key === '_meta') return value;
  if (Array.isArray(value)) return value.map((item) => respellUnder('', item));
  if (!isObject(value)) return value;
  if (key !== 'variables') return respell(value);
  return Object.fromEntries(Object.entries(value).map(([name, input]) => [name, respellUnder('', input)]));
}

function todaysRemote(remote: unknown): unknown {
  if (!isObject(remote) || remote.transportType === undefined) return remote;
  const { transportType, ...rest } = remote;
  return { type: transportType, ...rest };
}

function todaysPackage(listed: unknown): unknown {
  if (!isObject(listed)) return listed;
  const { name, transportType = 'stdio', transport = transportType, ...rest } = listed;
  return {
    ...(name !== undefined && { identifier: name }),
    ...rest,
    transport: typeof transport === 'string' ? { type: transport } : transport,
  };
}
