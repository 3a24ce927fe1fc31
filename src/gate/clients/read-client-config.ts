import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { childPointer, isObject, type JsonObject, valueAt } from '../../../json/values.js';
import { InputError } from '../../common/errors.js';
import { lineError } from '../../common/files/file-mistakes.js';
import type { JsonPath } from '../../common/files/line-finder.js';
import { isJsonPath, type ParsedFile, parseFile } from '../../common/files/parse-file.js';
import { readText } from '../../common/files/read-text.js';
import type { Environment } from '../../net/index.js';
import type { Launch } from '../launch/launch.js';
import { splitCommand } from '../launch/split-command.js';
import { type ClientName, clientOf, userPlaceAt, workspaceOf } from './client-places.js';
import { entryLaunch, withFileReferences } from './entry-launch.js';
import { plainCredentials } from './plain-credentials.js';

export const MAX_CONFIG_SERVERS = 1000;

/** Servers are read from these places, from Claude Code's projects, and as `mixedContainers` says. */
const CONTAINERS: readonly JsonPath[] = [
  ['mcpServers'],
  ['servers'],
  ['mcp', 'servers'],
  ['mcp.servers'],
  ['settings', 'mcp', 'servers'],
  ['customizations', 'vscode', 'mcp', 'servers'],
  ['mcp_servers'],
  ['context_servers'],
];

export interface ConfigEntry {
  /** Unique in its file: the entry's key, with `@project` for one of Claude Code's projects. */
  readonly name: string;
  readonly key: string;
  readonly project: string | null;
  readonly line: number;
  /** The keys that lead to it in the file. */
  readonly keys: JsonPath;
  /** Where its relative paths start. */
  readonly folder: string;
  readonly disabled: boolean;
  /** `null` when the entry was not understood; `problem` then says why. */
  readonly launch: Launch | null;
  readonly problem?: string;
  readonly plainCredentials: readonly { readonly place: string; readonly line: number }[];
}

export interface ClientConfig {
  readonly path: string;
  readonly client: ClientName | null;
  readonly entries: ConfigEntry[];
}

interface FileSetting {
  readonly client: ClientName | undefined;
  readonly workspace: string;
  /** The folder of the file itself, from `workspace`. */
  readonly fileFolder: string;
}

interface Container {
  readonly path: JsonPath;
  readonly project: string | null;
  /** The names that the file switches off from outside their entries. */
  readonly switchedOff: unknown;
  /** Which keys are servers, where settings may stand beside them. */
  readonly keys?: readonly string[];
}

/** Reads the servers of a client's file. Nothing is started or dialled. */
export async function readClientConfig(path: string, env: Environment): Promise<ClientConfig> {
  const config = clientConfigIn(await readText(path), path, env);
  if (config) return config;
  throw new InputError(`${path} is not a client's config file: it has no mcpServers, servers or mcp_servers`);
}

/** `undefined` when the text is well formed, but is no client's config. */
export function clientConfigIn(text: string, path: string, env: Environment): ClientConfig | undefined {
  const parsed = parseConfig(text, path);
  const client = clientOf(path, env);
  if (!isObject(parsed.value)) return undefined;
  const known = containersOf(parsed.value, client);
  const containers = [
    ...known,
    ...mixedContainers(parsed.value, known.length === 0 && /mcp\.json$/.test(path)),
  ];
  if (containers.length === 0 && (client === undefined || hasStrayKeys(parsed.value, path))) return undefined;

  const count = containers.reduce((sum, container) => sum + keysAt(parsed, container).length, 0);
  if (count > MAX_CONFIG_SERVERS)
    throw new InputError(`${path} is over the limit of ${MAX_CONFIG_SERVERS} servers`);
  const workspace = workspaceOf(path, env, process.cwd());
  // A project's lock file must suit every checkout, so only a user's own file gets a full path.
  const fileFolder = userPlaceAt(path, env) ? resolve(dirname(path)) : relative(workspace, dirname(path));
  const entries = new Map<string, ConfigEntry>();
  for (const container of containers) {
    for (const key of keysAt(parsed, container)) {
      const entry = readEntry(parsed, container, key, { client, workspace, fileFolder });
      let { name } = entry;
      while (entries.has(name)) name += `@${container.path.join('.')}`;
      entries.set(name, { ...entry, name });
    }
  }
  return {
    path,
    client: client ?? ('mcp_servers' in parsed.value ? 'Codex' : null),
    entries: [...entries.values()],
  };
}

/** The entries that `--only` names, or all of them. */
export function pickEntries({ path, entries }: ClientConfig, only: readonly string[] = []): ConfigEntry[] {
  const named = (wanted: string) => {
    const exact = entries.filter(({ name }) => name === wanted);
    const found = exact.length > 0 ? exact : entries.filter(({ key }) => key === wanted);
    if (found.length === 1) return found;
    const choices = (found.length > 0 ? found : entries).map(({ name }) => name).join(', ') || 'none';
    throw new InputError(
      `${path} has ${found.length > 0 ? 'several servers' : 'no server'} named "${wanted}"; it has: ${choices}`,
    );
  };
  return only.length === 0 ? entries : [...new Set(only.flatMap(named))];
}

/** JSON with comments, or TOML. The extension decides; with any other, JSON is tried first. */
function parseConfig(text: string, path: string): ParsedFile {
  if (/\.toml$/i.test(path)) return parseFile(text, path, 'toml');
  try {
    return parseFile(text, path, 'json');
  } catch (error) {
    if (isJsonPath(path) || !text.includes('mcp_servers')) throw error;
    return parseFile(text, path, 'toml');
  }
}

function valueIn(root: unknown, path: JsonPath): unknown {
  return valueAt(root, path.reduce<string>(childPointer, ''));
}

/** In a file that is only for servers, an unknown key is likely a misspelt one, and must not read as "no servers". */
function hasStrayKeys(root: JsonObject, path: string): boolean {
  return (
    /mcp(?:[_-]config)?\.json$/.test(path) &&
    Object.keys(root).some((key) => !['$schema', 'inputs'].includes(key))
  );
}

function containersOf(root: JsonObject, client: ClientName | undefined): Container[] {
  const projects = Object.keys(isObject(root.projects) ? root.projects : {});
  return [
    ...CONTAINERS.map((path) => ({ path, project: null, switchedOff: valueIn(root, ['mcp', 'excluded']) })),
    ...projects.map((project) => ({
      path: ['projects', project, 'mcpServers'],
      project,
      switchedOff: valueIn(root, ['projects', project, 'disabledMcpServers']),
    })),
  ].filter(({ path }) => {
    const servers = valueIn(root, path) ?? undefined;
    // Many files that are no client's have a list called `servers`.
    return path[0] === 'servers' && client === undefined ? isObject(servers) : servers !== undefined;
  });
}

/** OpenCode keeps servers directly under `mcp`, and a plugin's `.mcp.json` may keep them at its top. */
function mixedContainers(root: JsonObject, mayBeAtTop: boolean): Container[] {
  return (mayBeAtTop ? [[], ['mcp']] : [['mcp']]).flatMap((path) => {
    const holder = valueIn(root, path);
    if (!isObject(holder) || !Object.values(holder).some(looksLikeServer)) return [];
    const keys = Object.keys(holder).filter((key) =>
      key === 'servers' ? looksLikeServer(holder[key]) : isObject(holder[key]),
    );
    return { path, project: null, switchedOff: undefined, keys };
  });
}

function looksLikeServer(value: unknown): boolean {
  return (
    isObject(value) &&
    (typeof value.url === 'string' || typeof value.command === 'string' || Array.isArray(value.command))
  );
}

function keysAt({ path, value, lineOf }: ParsedFile, { path: at, keys }: Container): readonly string[] {
  if (keys) return keys;
  const servers = valueIn(value, at);
  if (isObject(servers)) return Object.keys(servers);
  if (Array.isArray(servers) && servers.length === 0) return [];
  throw lineError(path, lineOf(at), `${at.join('.')} must hold servers by their names`);
}

function readEntry(
  { value, lineOf }: ParsedFile,
  { path, project, switchedOff }: Container,
  key: string,
  { client, workspace, fileFolder }: FileSetting,
): ConfigEntry {
  const written = valueIn(value, [...path, key]);
  const raw = client === 'OpenCode' ? withFileReferences(written, fileFolder) : written;
  const folder = project !== null && isAbsolute(project) ? project : workspace;
  const isOff = isObject(raw) && (raw.disabled === true || raw.enabled === false);
  return {
    name: project === null ? key || '(no name)' : `${key}@${project}`,
    key,
    project,
    line: lineOf([...path, key]),
    folder,
    keys: [...path, key],
    disabled: isOff || (Array.isArray(switchedOff) && switchedOff.includes(key)),
    ...launchOrProblem(raw, client, folder),
    plainCredentials: plainCredentials(raw, client).map((place) => ({
      place: place.join('.'),
      line: lineOf([...path, key, ...place]),
    })),
  };
}

function launchOrProblem(
  raw: unknown,
  client: ClientName | undefined,
  folder: string,
): Pick<ConfigEntry, 'launch' | 'problem'> {
  try {
    return { launch: splitCommand(entryLaunch(raw, client), folder) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { launch: null, problem: `its entry was not understood: ${error.message}` };
  }
}
