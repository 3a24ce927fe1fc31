import { join, resolve } from 'node:path';
import { childPointer, isObject, valueAt } from '../../../json/values.js';
import { PACKAGE_ROOT } from '../../../registry/check.js';
import { canonicalJson } from '../../../scoring/digest.js';
import { InputError } from '../../common/errors.js';
import { parseFile } from '../../common/files/parse-file.js';
import type { Environment } from '../../net/index.js';
import { clientOf } from '../clients/client-places.js';
import { type ConfigEntry, clientConfigIn } from '../clients/read-client-config.js';
import { behindProxy } from '../launch/behind-proxy.js';
import type { Launch } from '../launch/launch.js';
import { type EntryEdit, editJsonEntry, editTomlEntry, type ProxyCommand } from './edit-entry.js';

export interface GuardFile {
  readonly path: string;
  readonly text: string;
  readonly lockPath: string;
  readonly policyPath?: string;
  readonly env: Environment;
}

export interface GuardEdit extends EntryEdit {
  readonly entry: ConfigEntry;
  readonly launch: Launch;
  readonly guarded: Launch;
}

/** Keys by which a client signs in for itself, which it no longer does for a command. */
const SIGN_IN_KEYS = ['oauth', 'auth', 'authProviderType', 'headersHelper', 'http_headers_helper'];

export function isGuarded({ launch }: ConfigEntry): boolean {
  return launch !== null && behindProxy(launch) !== launch;
}

/** The edit that puts one entry behind the proxy. Throws an `InputError` that says why there can be none. */
export function planEdit(file: GuardFile, entry: ConfigEntry, lockedName: string): GuardEdit {
  const { launch } = entry;
  if (launch === null) throw new InputError(entry.problem ?? 'its entry was not understood');
  if (clientOf(file.path) === 'OpenCode') throw new InputError("OpenCode's entries cannot be edited");
  const isToml = /\.toml$/i.test(file.path);
  const keysIn = (text: string) => {
    const { value } = parseFile(text, file.path, isToml ? 'toml' : 'json');
    const raw = valueAt(value, entry.keys.reduce<string>(childPointer, ''));
    return Object.keys(isObject(raw) ? raw : {});
  };
  const text = withoutMark(file.text);
  const signIn = keysIn(text).find((key) => SIGN_IN_KEYS.includes(key));
  if (signIn)
    throw new InputError(`it signs in by its "${signIn}" setting, which the proxy cannot take over`);

  const edit = (isToml ? editTomlEntry : editJsonEntry)(
    file.text,
    entry,
    proxyCommand(file, launch, lockedName),
  );
  const edited = withoutMark(applyEdits(file.text, [edit]));
  const guarded = launchIn(edited, file, entry.name);
  const isSame = guarded && guarded !== behindProxy(guarded) && reach(behindProxy(guarded)) === reach(launch);
  if (!isSame || keysIn(edited).some((key) => key.endsWith('headers')))
    throw new InputError('it is laid out in a way that cannot be edited safely');
  return { ...edit, entry, launch, guarded };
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
function proxyCommand({ lockPath, policyPath }: GuardFile, launch: Launch, lockedName: string): ProxyCommand {
  const command = process.execPath;
  const own = [
    join(PACKAGE_ROOT, 'bin', 'assay.js'),
    'proxy',
    '--stdio',
    '--lock',
    resolve(lockPath),
    '--server',
    lockedName,
  ];
  if (policyPath !== undefined) own.push('--policy', resolve(policyPath));
  if (launch.kind === 'stdio') return { command, args: [...own, '--', launch.command], variables: [] };
  const headers = Object.entries(launch.headers).flatMap(([name, value]) => [
    '--header',
    `${name}: ${value}`,
  ]);
  const variables = new Set(headers.join().match(/(?<=\$\{)\w+(?=\})/g));
  return { command, args: [...own, '--upstream', launch.url, ...headers], variables: [...variables] };
}
