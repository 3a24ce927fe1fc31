import type { JsonObject } from '../../json/values.js';
import type { ListedPackage, Listing, PackageArgument, PackageInput } from '../observation/listing.js';
import type { ProbedEndpoint } from '../observation/observation.js';
import type { Addition, PackageRecord } from '../observation/package.js';

const SECRET_NAME = /key|token|secret|password|credential/i;

/** What the package needed beyond the listing. Each try after the first start leaves out something more. */
export function neededBy({ tries }: PackageRecord): Addition[] {
  return tries.findLast(({ result }) => result === 'started')?.additions ?? [];
}

/** What a listing ought to have said. Clients run install scripts by themselves, so those are not its fault. */
export function undeclaredBy(record: PackageRecord): Addition[] {
  return neededBy(record).filter(({ kind }) => kind !== 'install_script');
}

export function listedPackageOf(
  listing: Listing | null,
  endpoint: ProbedEndpoint,
): ListedPackage | undefined {
  return listing?.packages.find(
    ({ registryType, identifier, transport }) =>
      registryType === endpoint.package?.type &&
      identifier === endpoint.package.identifier &&
      transport === (endpoint.declaredTransport ?? transport),
  );
}

/** The listing has this input, though the first try left it out as optional. */
export function isListed(addition: Addition, listed: ListedPackage): boolean {
  if (addition.kind === 'variable') return listed.environmentVariables.some((one) => supplies(addition, one));
  return (
    addition.kind === 'argument' && (listed.packageArguments ?? []).some((one) => supplies(addition, one))
  );
}

function supplies(addition: Addition, { name }: PackageInput): boolean {
  return [name, `-${name}`, `--${name}`].includes(addition.name);
}

/** The fields of a server.json package entry that have to change. Our made-up values are left out. */
export function correctedFields(listed: ListedPackage, additions: readonly Addition[]): JsonObject {
  const ofKind = (kind: Addition['kind']) => additions.filter((addition) => addition.kind === kind);
  const [bin] = ofKind('bin');
  const variables = ofKind('variable').map(({ name }) => ({
    isSecret: SECRET_NAME.test(name),
    ...listed.environmentVariables.find((variable) => variable.name === name),
    name,
    isRequired: true,
  }));
  const subcommands = ofKind('subcommand').map(({ name }) => ({ type: 'positional', value: name }));
  const added = ofKind('argument');
  const isAdded = (input: PackageInput) => additions.some((addition) => supplies(addition, input));
  return {
    ...(bin && runnerFields(listed, bin.name)),
    ...(subcommands.length + added.length > 0 && {
      packageArguments: [
        ...subcommands,
        ...(listed.packageArguments ?? []).filter((argument) => !isAdded(argument)).map(argumentJson),
        ...added.map(addedArgumentJson),
      ],
    }),
    ...(variables.length > 0 && {
      environmentVariables: [...listed.environmentVariables.filter((one) => !isAdded(one)), ...variables].map(
        inputJson,
      ),
    }),
  };
}

/** server.json has no field for a bin, so the runner is told. The surer fix is to name the bin after the package. */
function runnerFields({ registryType, identifier, version }: ListedPackage, bin: string): JsonObject {
  const [runtimeHint, flag] = registryType === 'pypi' ? ['uvx', '--from'] : ['npx', '--package'];
  return {
    runtimeHint,
    runtimeArguments: [
      { type: 'named', name: flag, value: version ? `${identifier}@${version}` : identifier },
      { type: 'positional', value: bin },
    ],
  };
}

function addedArgumentJson({ name, value }: Addition): JsonObject {
  if (!name.startsWith('-')) return { type: 'positional', valueHint: name, isRequired: true };
  // A flag that takes no value is a fixed word on the command line.
  return value === undefined
    ? { type: 'positional', value: name }
    : { type: 'named', name, isRequired: true };
}

function argumentJson({ type, ...input }: PackageArgument): JsonObject {
  const { name, ...rest } = inputJson(input);
  if (type === 'named') return { type, name, ...rest };
  return { type, ...(input.name !== '' && { valueHint: name }), ...rest };
}

function inputJson({ variables, isRequired, isSecret, ...input }: PackageInput): JsonObject {
  return {
    ...input,
    ...(isRequired && { isRequired }),
    ...(isSecret && { isSecret }),
    ...(variables && {
      variables: Object.fromEntries(variables.map(({ name, ...variable }) => [name, variable])),
    }),
  };
}
