import type { ListedPackage, PackageArgument, PackageInput } from '../../../scoring/observation/listing.js';
import type { Addition } from '../../../scoring/observation/package.js';
import type { Bin, InstalledPackage } from '../../packages/types.js';
import { DUMMY_PORT, dummiesFor, type Wanted, wordsOf } from './dummy-values.js';
import type { GivenInputs } from './types.js';

/** They choose which code is loaded, or where the decoys lie. */
const RESERVED_VARIABLE =
  /^(HOME|PATH|SHELL|ENV|BASH_ENV|IFS|TMPDIR|NODE_(OPTIONS|PATH)|LD_\w+|GCONV_PATH|GLIBC_TUNABLES|UV_USE_IO_URING|PYTHON(PATH|HOME|STARTUP|INSPECT|USERBASE)|PERL5(LIB|OPT)|RUBY(LIB|OPT)|JAVA_TOOL_OPTIONS)$/;
/** A listed value that the user is meant to replace. */
const PLACEHOLDER = /^<[^<>]+>$|^\$\{[^{}]+\}$|^your[_ -]|\/path\/to\//i;
const REFERENCE = /\{([\w.-]+)\}/g;
/** A named argument that is whole without a value. */
const SWITCH = /^-*(stdio|mcp|http|sse)$|=./;
const BIN_CHOOSERS = new Set(['--package', '-p', '--from']);

/** What is to be started. */
export interface Startable {
  readonly listed: ListedPackage;
  readonly installed: InstalledPackage;
  readonly given: GivenInputs;
  /** The user named it, and no listing says how it is started. */
  readonly isTyped: boolean;
}

/** How one try differs from the listing. */
export interface Plan {
  readonly additions: readonly Addition[];
  /** Other dummy values than the first choice, by the input's name. They are no fault of the listing. */
  readonly values: ReadonlyMap<string, string>;
  /** Where the package said that it listens, when the listing does not say. */
  readonly url?: string;
}

export const AS_LISTED: Plan = { additions: [], values: new Map() };

export interface Dummy {
  readonly wanted: Wanted;
  readonly value: string;
}

export interface PackageLaunch {
  /** `undefined` when a client could not choose one. */
  readonly bin: Bin | undefined;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** The values in `args` and `env` that we made up. */
  readonly dummies: readonly Dummy[];
  /** Where it will listen inside the sandbox. Absent for stdio. */
  readonly url?: URL;
}

export function isSettable(variable: string): boolean {
  return /^[A-Za-z_][\w.-]*$/.test(variable) && !RESERVED_VARIABLE.test(variable);
}

export function launchOf({ listed, installed, given }: Startable, plan: Plan): PackageLaunch {
  const added = (kind: Addition['kind']) => plan.additions.filter((addition) => addition.kind === kind);
  const filler = new Filler(plan, listed.transport === 'stdio' ? '' : (listed.transportUrl ?? ''));

  const env = new Map<string, string>();
  const declared = listed.environmentVariables.filter(({ name }) => given.env?.[name] === undefined);
  for (const variable of declared.filter(({ name }) => isSettable(name))) {
    const value = filler.valueOf(variable);
    if (value !== undefined) env.set(variable.name, value);
  }
  for (const { name, value } of added('variable'))
    env.set(name, filler.dummy(declared.find((one) => one.name === name) ?? { name }, value));

  const listedArguments = given.args?.length ? [] : (listed.packageArguments ?? []);
  const isReplaced = ({ type, name }: PackageArgument) =>
    type === 'named' && added('argument').some((flag) => flag.name === withDashes(name));
  const args = [
    ...added('subcommand').map(({ name }) => name),
    ...listedArguments.filter((one) => !isReplaced(one)).flatMap((one, index) => filler.wordsOf(one, index)),
    ...(given.args ?? []),
    ...added('argument').flatMap(({ name, value }) => [
      ...(name.startsWith('-') ? [name] : []),
      ...(value === undefined ? [] : [filler.dummy({ name }, value)]),
    ]),
  ];

  const [chosen] = added('bin');
  const url = plan.url ?? (listed.transport === 'stdio' ? undefined : filler.listeningUrl(listed.transport));
  return {
    bin: chosen ? installed.bins.find(({ name }) => name === chosen.name) : listedBin(listed, installed),
    args,
    env: { ...Object.fromEntries(env), ...given.env },
    dummies: filler.dummies,
    ...(url !== undefined && { url: new URL(url) }),
  };
}

export function withDashes(name: string): string {
  return name.startsWith('-') ? name : `${name.length > 1 ? '--' : '-'}${name}`;
}

/** Runtime arguments are never run, but `--package NAME BIN` in them is how a listing chooses a bin. */
function listedBin({ runtimeArguments = [] }: ListedPackage, installed: InstalledPackage): Bin | undefined {
  const words = runtimeArguments.flatMap(({ type, name, value, default: fallback }) => [
    ...(type === 'named' ? name.split('=') : []),
    ...((value ?? fallback)?.split('=') ?? []),
  ]);
  const chooser = words.findIndex((word) => BIN_CHOOSERS.has(word));
  const later = chooser < 0 ? [] : words.slice(chooser + 2);
  return installed.bins.find(({ name }) => later.includes(name)) ?? installed.defaultBin ?? undefined;
}

/** Gives each input of a listing its value, and remembers which values were made up. */
class Filler {
  readonly dummies: Dummy[] = [];
  readonly #plan: Plan;
  readonly #urlTemplate: string;
  /** By the words of each input's name. */
  readonly #values = new Map<string, string>();

  constructor(plan: Plan, urlTemplate: string) {
    this.#plan = plan;
    this.#urlTemplate = urlTemplate;
  }

  dummy(wanted: Wanted, first = dummiesFor(wanted)[0]): string {
    const value = this.#plan.values.get(wanted.name) ?? first;
    this.dummies.push({ wanted, value });
    this.#values.set(wordsOf(wanted.name), value);
    return value;
  }

  /** `undefined` for an optional input that has no value. */
  valueOf(input: PackageInput): string | undefined {
    const listed = input.value || input.default;
    if (!listed) return input.isRequired || this.#isInUrl(input.name) ? this.dummy(input) : undefined;
    if (PLACEHOLDER.test(listed)) return this.dummy(input);
    const value = listed.replace(REFERENCE, (reference, name: string) => {
      const variable = input.variables?.find((one) => one.name === name);
      if (variable) return this.valueOf({ ...variable, isRequired: true }) ?? '';
      return reference === listed ? this.dummy(input) : reference;
    });
    this.#values.set(wordsOf(input.name), value);
    return value;
  }

  wordsOf(argument: PackageArgument, index: number): string[] {
    const { type, name } = argument;
    if (type === 'named' && SWITCH.test(name) && !argument.value && !argument.default) return [name];
    const value = this.valueOf({ ...argument, name: name || `argument ${index + 1}` });
    if (value === undefined) return [];
    return [...(type === 'named' ? [name] : []), ...(value === '' ? [] : [value])];
  }

  /** Only the port and path are the listing's to choose: the relay leads into the sandbox and nowhere else. */
  listeningUrl(transport: string): string {
    const filled = this.#urlTemplate.replace(REFERENCE, (_, name: string) => {
      return this.#values.get(wordsOf(name)) ?? dummiesFor({ name })[0];
    });
    const listed = URL.canParse(filled) ? new URL(filled) : undefined;
    const ports = [listed?.port, this.#values.get('port')].map(Number);
    const port = ports.find((one) => Number.isInteger(one) && one > 0 && one < 65_536) ?? DUMMY_PORT;
    const path = listed?.pathname.startsWith('/') ? listed.pathname + listed.search : undefined;
    return `http://localhost:${port}${path ?? (transport === 'sse' ? '/sse' : '/mcp')}`;
  }

  #isInUrl(name: string): boolean {
    return [...this.#urlTemplate.matchAll(REFERENCE)].some(
      ([, used = '']) => wordsOf(used) === wordsOf(name),
    );
  }
}
