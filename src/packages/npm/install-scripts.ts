import { posix } from 'node:path';
import type { PackageFacts } from '../../../scoring/observation/package.js';
import type { FolderWriter } from '../fetching/folder-writer.js';
import type { InstalledPackage } from '../types.js';
import { idOf, type NpmManifest } from './manifest.js';

export interface ScriptedPackage {
  readonly manifest: NpmManifest;
  readonly hasGypFile: boolean;
}

export interface UnpackedPackage extends ScriptedPackage {
  readonly location: string;
  readonly optional: boolean;
}

const HOOKS = ['preinstall', 'install', 'postinstall'];
const RUNNER_FILE = 'install-scripts.sh';
/** npm's copy of node-gyp, from the folder of `node`. Without npm, a native build fails as not found. */
const NODE_GYP_FOLDER = '../lib/node_modules/npm/node_modules/@npmcli/run-script/lib/node-gyp-bin';

export function scriptFacts(packages: readonly ScriptedPackage[]): PackageFacts['installScripts'] {
  const facts = packages.flatMap((one) => {
    const { name, version } = one.manifest;
    return hooksOf(one).map(([hook, command]) => ({ name, version, script: `${hook}: ${command}` }));
  });
  const byText = new Map(facts.map((fact) => [JSON.stringify(fact), fact]));
  return [...byText].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, fact]) => fact);
}

/** Writes a shell script that runs the packages' install scripts in the order given, since the sandbox may have no npm. */
export function writeScriptRunner(
  packages: readonly UnpackedPackage[],
  writer: FolderWriter,
): InstalledPackage['runInstallScripts'] {
  const steps = packages.flatMap((one) => hooksOf(one).map(([hook, command]) => stepOf(one, hook, command)));
  if (steps.length === 0) return undefined;
  const sink = writer.create({ path: RUNNER_FILE, executable: false });
  sink.write(Buffer.from(['app=$(pwd)', 'node=$(command -v node)', ...steps, ''].join('\n')));
  sink.end();
  return { command: 'sh', args: [RUNNER_FILE], cwd: '/app' };
}

/** npm builds a package that has a `binding.gyp`, unless it has a script of its own for that. */
function hooksOf({ manifest: { scripts, gypfile }, hasGypFile }: ScriptedPackage): [string, string][] {
  const builds = hasGypFile && gypfile !== false && !scripts.preinstall && !scripts.install;
  const all: Record<string, string> = builds ? { ...scripts, install: 'node-gyp rebuild' } : scripts;
  return HOOKS.flatMap((hook) => (all[hook] ? [[hook, all[hook]]] : []));
}

function stepOf({ location, manifest, optional }: UnpackedPackage, hook: string, command: string): string {
  const inApp = (path: string) => `"$app"/${shellWord(path)}`;
  const path = [...binFoldersAbove(location).map(inApp), `"\${node%/*}"/${NODE_GYP_FOLDER}`, '"$PATH"'].join(
    ':',
  );
  const variables = [
    `PATH=${path} INIT_CWD="$app" NODE="$node" npm_node_execpath="$node"`,
    `npm_lifecycle_event=${hook} npm_package_json=${inApp(`${location}/package.json`)}`,
    `npm_package_name=${shellWord(manifest.name)} npm_package_version=${shellWord(manifest.version)}`,
  ].join(' ');
  const complaint = `printf '%s\\n' ${shellWord(`The ${hook} script of ${idOf(manifest)} failed.`)} >&2`;
  // npm carries on when an optional dependency fails to build.
  const onFailure = optional ? complaint : `{ ${complaint}; exit 1; }`;
  return `(cd ${inApp(location)} && ${variables} /bin/sh -c ${shellWord(command)} </dev/null) || ${onFailure}`;
}

function binFoldersAbove(location: string): string[] {
  const parent = location.slice(0, Math.max(0, location.lastIndexOf('/node_modules/')));
  return [posix.join(location, 'node_modules/.bin'), ...(location ? binFoldersAbove(parent) : [])];
}

function shellWord(text: string): string {
  return `'${text.replaceAll('\0', '').replaceAll("'", `'\\''`)}'`;
}
