import { resolve } from 'node:path';
import { childPointer, isObject, type JsonObject, valueAt } from '../../../json/values.js';
import { canonicalJson } from '../../../scoring/digest.js';
import { InputError } from '../../common/errors.js';
import type { JsonPath } from '../../common/files/line-finder.js';
import { parseFile } from '../../common/files/parse-file.js';
import type { Environment } from '../../net/index.js';
import { clientOf } from '../clients/client-places.js';
import { type ConfigEntry, clientConfigIn } from '../clients/read-client-config.js';
import { behindProxy } from '../launch/behind-proxy.js';
import type { Launch } from '../launch/launch.js';
import { ASSAY_SCRIPT } from '../policy/proxy-entry.js';
import {
  type EntryEdit,
  editJsonEntry,
  editTomlEntry,
  type ProxyCommand,
  UNKNOWN_LAYOUT,
} from './edit-entry.js';

export interface GuardFile {
  readonly path: string;
  readonly text: string;
  readonly lockPath: string;
  readonly policyPath?: string;
  readonly env: Environment;
}

export interface GuardEdit extends EntryEdit {
  readonly entry: ConfigEntry;
  /** In a JSON file, the keys that lead to what was edited. */
  readonly keys?: JsonPath;
  readonly launch: Launch;
  readonly guarded: Launch;
}

/** Keys by which a client signs in for itself, which it no longer does for a command. */
const SIGN_IN_KEYS = [
  'oauth',
  'oauth_resource',
  'auth',
  'authProviderType',
  'headersHelper',
  'http_headers_helper',
];
const UNKNOWN_TOML_LAYOUT =
  'only a [mcp_servers.NAME] table of its own can be edited, with any headers written as http_headers = { … }';

export function isGuarded({ launch }: ConfigEntry): boolean {
  return launch !== null && behindProxy(launch) !== launch;
}

/** The edit that puts one entry behind the proxy. Throws an `InputError` that says why there can be none. */
export function planEdit(file: GuardFile, entry: ConfigEntry, lockedName: string): GuardEdit {
  const { launch } = entry;
  if (launch === null) throw new InputError(entry.problem ?? 'its entry was not understood');
  const isToml = /\.toml$/i.test(file.path);
  const writtenIn = (text: string, keys: JsonPath) => {
    const { value } = parseFile(withoutMark(text), file.path, isToml ? 'toml' : 'json');
    const raw = valueAt(value, keys.reduce<string>(childPointer, ''));
    return isObject(raw) ? raw : {};
  };
  const whole = writtenIn(file.text, entry.keys);
  // Cline nests the server's address under `transport`.
  const keys = isObject(whole.transport) ? [...entry.keys, 'transport'] : entry.keys;
  const written = writtenIn(file.text, keys);
  const signIn = SIGN_IN_KEYS.find((key) => whole[key] || written[key]);
  if (signIn)
    throw new InputError(`it signs in by its "${signIn}" setting, which the proxy cannot take over`);
  if (isObject(written.command))
    throw new InputError('its command is nested; write "command", "args" and "env" in the entry itself');

  const proxy = proxyCommand(file, launch, written, lockedName);
  const edit = isToml ? editTomlEntry(file.text, entry, proxy) : editJsonEntry(file.text, keys, proxy);
  const edited = applyEdits(file.text, [edit]);
  const guarded = launchIn(withoutMark(edited), file, entry.name);
  const isSame = guarded && guarded !== behindProxy(guarded) && reach(behindProxy(guarded)) === reach(launch);
  if (!isSame || Object.keys(writtenIn(edited, keys)).some((key) => key.endsWith('headers')))
    throw new InputError(isToml ? UNKNOWN_TOML_LAYOUT : UNKNOWN_LAYOUT);
  return { ...edit, entry, keys: isToml ? undefined : keys, launch, guarded };
}

export function applyEdits(text: string, edits: readonly EntryEdit[]): string {
  return edits
    .toSorted((a, b) => b.offset - a.offset)
    .reduce(
      (sofar, { offset, before, after }) =>
        sofar.slice(0, offset) + after + sofar.slice(offset + before.length),
      text,
    );
}

function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, '');
}

function launchIn(text: string, { path, env }: GuardFile, name: string): Launch | null | undefined {
  try {
    return clientConfigIn(text, path, env)?.entries.find((entry) => entry.name === name)?.launch;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The proxy finds a URL's transport for itself. */
function reach(launch: Launch): string {
  return canonicalJson(launch.kind === 'http' ? [launch.url, launch.headers] : launch);
}

/** Paths are absolute, since a desktop client has neither the shell's PATH nor its working folder. */
function proxyCommand(
  file: GuardFile,
  launch: Launch,
  written: JsonObject,
  lockedName: string,
): ProxyCommand {
  const own = [ASSAY_SCRIPT, 'proxy', '--stdio', '--lock', resolve(file.lockPath), '--server', lockedName];
  if (file.policyPath !== undefined) own.push('--policy', resolve(file.policyPath));
  const isOpenCode = clientOf(file.path, file.env) === 'OpenCode';
  const proxy = { command: process.execPath, isOneList: isOpenCode, variables: [] };
  if (launch.kind === 'stdio') {
    if (Array.isArray(written.command)) return { ...proxy, args: [...own, '--'] };
    // `command` may hold a whole command line, whose further words come before the entry's own `args`.
    const listed = Array.isArray(written.args) ? written.args.length : 0;
    const further = launch.args.slice(0, launch.args.length - listed);
    return { ...proxy, args: [...own, '--', launch.command, ...further] };
  }
  // OpenCode fills in only references that are written in its own way.
  const { url, headers: values } = isOpenCode ? written : launch;
  const headers = Object.entries(isObject(values) ? values : {}).flatMap(([name, value]) => [
    '--header',
    `${name}: ${value}`,
  ]);
  const variables = new Set(headers.join().match(/(?<=\$\{)\w+(?=\})/g));
  return { ...proxy, args: [...own, '--upstream', String(url), ...headers], variables: [...variables] };
}
