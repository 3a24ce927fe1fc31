import { isAbsolute, posix } from 'node:path';
import { z } from 'zod';
import { isObject, type JsonObject } from '../../../json/values.js';
import { InputError } from '../../common/errors.js';
import { type Launch, mapValues, referenceTo } from '../launch/launch.js';
import type { ClientName } from './client-places.js';

const LOCAL_TYPES = ['stdio', 'local'];
const REMOTE_TYPES = ['http', 'streamablehttp', 'sse', 'remote'];

const text = z.string('expected text');
const scalar = z.union([z.string(), z.number(), z.boolean()], 'expected text').transform(String);
const values = z
  .record(z.string(), scalar.nullable(), 'expected names with their values')
  .transform((record) =>
    Object.fromEntries(Object.entries(record).filter((pair): pair is [string, string] => pair[1] !== null)),
  );

// Keys that say nothing of how a server is reached, such as `timeout`, are passed over.
const entrySchema = z.object({
  type: text.nullish(),
  transport: text.nullish().catch(undefined),
  url: text.nullish(),
  serverUrl: text.nullish(),
  httpUrl: text.nullish(),
  headers: values.nullish(),
  headersHelper: text.nullish(),
  http_headers_helper: text.nullish(),
  http_headers: values.nullish(),
  env_http_headers: values.nullish(),
  bearer_token: text.nullish(),
  bearer_token_env_var: text.nullish(),
  command: text.nullish(),
  args: z.array(scalar, 'expected a list').nullish(),
  env: values.nullish(),
  environment: values.nullish().catch(undefined),
  env_vars: z.array(z.union([text, z.object({ name: text }).transform(({ name }) => name)])).nullish(),
  envFile: text.nullish(),
  cwd: text.nullish(),
});

type Entry = z.infer<typeof entrySchema>;

/** One entry of any client's file as a launch. The error says what was not understood, and quotes no value. */
export function entryLaunch(raw: unknown, client: ClientName | undefined): Launch {
  if (!isObject(raw)) throw new InputError('it is not an object');
  const { data: entry, error } = entrySchema.safeParse(flattened(raw));
  if (!entry) throw new InputError(`${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`);

  if (client !== 'OpenCode' && client !== 'Windsurf' && JSON.stringify(entry).includes('${file:'))
    throw new InputError("it refers to a file's content, which only OpenCode and Windsurf fill in");

  const type = (entry.type ?? entry.transport)?.toLowerCase().replace(/[-_\s]/g, '');
  if (type && ![...LOCAL_TYPES, ...REMOTE_TYPES].includes(type)) {
    throw new InputError(`its transport, "${type}", is not stdio, http or sse`);
  }
  const urls = new Set([entry.httpUrl, entry.serverUrl, entry.url].map((url) => url?.trim()).filter(Boolean));
  const [url] = urls;
  const command = entry.command?.trim();
  // Clients differ on which of two wins, so locking one would leave the other unwatched.
  if (urls.size > 1) throw new InputError('it has two different URLs');
  if (url && command) throw new InputError('it has both a URL and a command');
  if (url && !(type && LOCAL_TYPES.includes(type))) return remoteLaunch(entry, url, type, client);
  if (command && !(type && REMOTE_TYPES.includes(type))) return localLaunch(entry, command, client);
  throw new InputError(
    url || command ? `its type, "${type}", does not fit its other keys` : 'it has no URL and no command',
  );
}

/** OpenCode writes a command as a list, Zed may nest it under `command`, and Cline under `transport`. */
function flattened(entry: JsonObject): object {
  const { command, transport } = entry;
  if (Array.isArray(command) && entry.args === undefined)
    return { ...entry, command: command[0], args: command.slice(1) };
  const nested = isObject(command) ? { ...command, command: command.path } : transport;
  if (!isObject(nested)) return entry;
  const repeated = Object.keys(nested).find(
    (key) =>
      key in entrySchema.shape &&
      key in entry &&
      entry[key] !== nested[key] &&
      !isObject(key === 'command' && command),
  );
  if (repeated) throw new InputError(`it has two different values for ${repeated}`);
  return { ...entry, ...nested };
}

/**
 * Rewrites a client's own references as `${NAME}`. OpenCode reads `{env:NAME}`, and Gemini CLI reads `$NAME`
 * anywhere. In other files only a whole value is taken so, as a password may hold a `$`.
 */
export function withBraces(value: string, client: ClientName | undefined): string {
  if (client === 'OpenCode')
    return value.replace(/(?<!\$)\{env:(\w+)\}/g, (_, name: string) => referenceTo(name));
  const bare = client === 'Gemini CLI' ? /\$([A-Za-z_]\w*)/g : /(?<=^|^\w+ )\$([A-Z_][A-Z\d_]*)$/g;
  return value.replace(bare, (_, name: string) => referenceTo(name));
}

/** Rewrites OpenCode's `{file:PATH}`, whose path starts at its file's folder, as `${file:PATH}`. */
export function withFileReferences(entry: unknown, fileFolder: string): unknown {
  const rewrite = (_: string, path: string) =>
    referenceTo(`file:${isAbsolute(path) || path.startsWith('~/') ? path : posix.join(fileFolder, path)}`);
  return JSON.parse(JSON.stringify(entry), (_, value: unknown) =>
    typeof value === 'string' ? value.replace(/(?<!\$)\{file:([^{}]+)\}/g, rewrite) : value,
  );
}

function remoteLaunch(
  entry: Entry,
  url: string,
  type: string | undefined,
  client: ClientName | undefined,
): Launch {
  if (!/^(?:https?:\/\/|\$)/i.test(withBraces(url, client)))
    throw new InputError('its URL is not an HTTP or HTTPS one');
  const token = entry.bearer_token_env_var ? referenceTo(entry.bearer_token_env_var) : entry.bearer_token;
  const headers = Object.entries({
    ...mapValues({ ...entry.headers, ...entry.http_headers }, (value) => withBraces(value, client)),
    ...mapValues(entry.env_http_headers ?? {}, referenceTo),
    ...(token && { authorization: `Bearer ${token}` }),
  });
  return {
    kind: 'http',
    url: withBraces(url, client),
    transport: type === 'sse' ? 'sse' : undefined,
    headers: Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value])),
    headersHelper: entry.headersHelper ?? entry.http_headers_helper ?? undefined,
  };
}

function localLaunch(entry: Entry, command: string, client: ClientName | undefined): Launch {
  const inWords = (word: string) =>
    client === 'Gemini CLI' || client === 'OpenCode' ? withBraces(word, client) : word;
  const passedOn = (entry.env_vars ?? []).map((name) => [name, referenceTo(`${name}:-`)]);
  return {
    kind: 'stdio',
    command: inWords(command),
    args: (entry.args ?? []).map(inWords),
    env: {
      ...Object.fromEntries(passedOn),
      ...mapValues(entry.env ?? entry.environment ?? {}, (value) => withBraces(value, client)),
    },
    envFile: entry.envFile ?? undefined,
    cwd: entry.cwd ? inWords(entry.cwd) : undefined,
  };
}
