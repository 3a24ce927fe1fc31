// A command such as `npx -y NAME ARGS`, as the package that the sandbox can install and start in its place.

import { resolve } from 'node:path';
import type { ListedPackage, PackageArgument } from '../../../scoring/observation/listing.js';
import { InputError } from '../../common/errors.js';
import { REDACTED, USERINFO } from '../../common/secrets/index.js';
import type { Environment } from '../../net/index.js';
import type { LocalLaunch } from '../launch/launch.js';
import { FROM_REPOSITORY, packageOf, type RunnerCall, runnerCallOf } from '../launch/package-of.js';
import { readEnvFile } from '../launch/resolve-launch.js';
import { Variables } from '../launch/variables.js';
import type { Package } from '../lock/lock-file.js';
import { type EntryInputs, standInsFor, withoutValues } from './stand-ins.js';

/** A runner's options that make it run other code than the package's own. */
const RUNS_OTHER_CODE = {
  npm: /^(?:-c|--call|--userconfig)$/,
  pypi: /^(?:-[wf]|--with(?:-\w+)?|--find-links|--extra-index-url|--pip-args)$/,
  oci: /^--entrypoint$/,
};
/** The options, and then the variables, by which an entry chooses its own registry. */
const CHOOSES_REGISTRY = {
  npm: /^(?:--registry|npm_config_registry)$/i,
  pypi: /^(?:-i|--(?:default-)?index(?:-url)?|UV_(?:DEFAULT_)?INDEX(?:_URL)?|PIP_INDEX_URL)$/,
  oci: null,
};

interface PackageCall extends RunnerCall {
  readonly spec: string;
  readonly runs: Package;
}

export interface EntryPackage {
  readonly listed: ListedPackage;
  /** The program that the command names, when that is not simply the package. */
  readonly bin?: string;
}

/** Why the sandbox cannot stand in for this command; `undefined` when it can. */
export function whyNoPackage(launch: LocalLaunch): string | undefined {
  const call = packageCallOf(launch);
  return typeof call === 'string' ? call : undefined;
}

/** Relative paths start at `folder`. `env` serves only to find files of variables, whose names alone are used. */
export async function entryPackageOf(
  launch: LocalLaunch,
  folder: string,
  env: Environment,
): Promise<EntryPackage> {
  const call = packageCallOf(launch);
  if (typeof call === 'string') throw new InputError(call);
  const { ecosystem, spec, runs, bin } = call;
  const variables = new Variables(env, folder);
  const namesIn = async (paths: readonly string[]): Promise<EntryInputs['env']> => {
    const files = await Promise.all(
      paths.map((path) => readEnvFile(resolve(folder, variables.expand(path)))),
    );
    return withoutValues(Object.assign({}, ...files));
  };
  const own = { ...(await namesIn(launch.envFile ? [launch.envFile] : [])), ...launch.env };
  const fromOption = await namesIn(valuesOf(call, /^--env-file$/));
  const inputs = standInsFor(
    ecosystem === 'oci'
      ? { args: call.args, env: { ...fromOption, ...containerVariables(call, own) }, mounts: mountsOf(call) }
      : { args: call.args, env: { ...fromOption, ...own } },
  );
  const extras = ecosystem === 'pypi' ? (/\[.*\]/.exec(spec)?.[0] ?? '') : '';
  const listed = {
    registryType: ecosystem,
    ...(ecosystem === 'oci'
      ? { identifier: spec }
      : { identifier: runs.name + extras, version: runs.version ?? undefined }),
    registryBaseUrl: registryOf(call, launch),
    transport: 'stdio',
    environmentVariables: inputs.env,
    packageArguments: inputs.args.map((input) => ({ ...input, type: 'positional' as const })),
    // This is how a listing chooses a bin.
    runtimeArguments: bin === undefined ? [] : ['--package', runs.name, bin].map(positional),
  };
  return { listed, bin };
}

function packageCallOf(launch: LocalLaunch): PackageCall | string {
  const [call, runs] = [runnerCallOf(launch), packageOf(launch)];
  const spec = call?.packages[0]?.value;
  if (!call || !runs || !spec)
    return "--sandbox starts only a registry's package, run through npx, uvx, docker or the like";
  if (FROM_REPOSITORY.test(spec))
    return 'its package comes from a repository or a URL, and not from a registry';
  if (call.packages.length > 1) return 'its command installs several packages, and the sandbox takes one';
  const option = call.options.find(({ name }) => RUNS_OTHER_CODE[call.ecosystem].test(name));
  return option ? `the sandbox cannot follow its option ${option.name}` : { ...call, spec, runs };
}

function valuesOf({ options }: RunnerCall, names: RegExp): string[] {
  return options.filter(({ name }) => names.test(name)).map(({ value }) => value);
}

/** A container gets only the variables that `-e` names. */
function containerVariables(call: RunnerCall, own: EntryInputs['env']): EntryInputs['env'] {
  return Object.fromEntries(
    valuesOf(call, /^(?:-e|--env)$/).map((text) => {
      const [name = '', value] = text.split(/=(.*)/s);
      return [name, value ?? own[name] ?? REDACTED];
    }),
  );
}

function mountsOf(call: RunnerCall): string[] {
  return [
    ...valuesOf(call, /^(?:-v|--volume)$/).map((text) => /:(\/[^:]*)(?::[\w,]+)?$/.exec(text)?.[1]),
    ...valuesOf(call, /^--mount$/).map((text) => /(?:^|,)(?:dst|destination|target)=([^,]+)/.exec(text)?.[1]),
  ].filter((path) => path !== undefined);
}

function registryOf(call: RunnerCall, { env }: LocalLaunch): string | undefined {
  const names = CHOOSES_REGISTRY[call.ecosystem];
  if (names === null) return undefined;
  const url = valuesOf(call, names).at(-1) ?? Object.entries(env).find(([name]) => names.test(name))?.[1];
  return url?.replace(USERINFO, '').replace('://@', '://');
}

function positional(value: string): PackageArgument {
  return { type: 'positional', name: '', value, isRequired: true, isSecret: false };
}
