import { dirname, resolve } from 'node:path';
import { nestsDeeperThan } from '../../../json/values.js';
import { InputError } from '../../common/errors.js';
import { MAX_FILE_DEPTH } from '../../common/files/parse-json.js';
import { parseLocated } from '../../common/files/parse-located.js';
import { readText } from '../../common/files/read-text.js';
import { secretsOfTarget } from '../../mcp/target-secrets.js';
import { type Environment, MEBIBYTE } from '../../net/index.js';
import { checkContract } from './check-contract.js';
import { checkServers } from './check-servers.js';
import { fillVariables } from './fill-variables.js';
import { importContracts, isModulePath, moduleLineFinder } from './import-module.js';
import { mistakeError, mistakesOf, refuseMistakes, type Source } from './mistakes.js';
import { type Contract, type ContractsFile, contractsSchema } from './schema.js';

export const MAX_CONTRACTS_BYTES = 4 * MEBIBYTE;

/** A contracts file that has no mistake. */
export interface Suite {
  readonly file: ContractsFile;
  readonly contracts: readonly Contract[];
  readonly source: Source;
  /** What paths in the file are relative to. */
  readonly folder: string;
  /** The secrets among the variables that it uses. */
  readonly secrets: readonly string[];
}

/** Reads YAML, JSON or a module. Throws an `InputError` that names the first mistake and its line. */
export async function loadContracts(path: string, env: Environment = process.env): Promise<Suite> {
  const text = await readText(path, { maxBytes: MAX_CONTRACTS_BYTES });
  const { value, lineOf } = isModulePath(path)
    ? { value: await importContracts(path), lineOf: moduleLineFinder(text) }
    : await parseLocated(text, path);
  return checkContracts(value, { path, lineOf }, env);
}

export function checkContracts(raw: unknown, source: Source, env: Environment): Suite {
  if (nestsDeeperThan(raw, MAX_FILE_DEPTH)) {
    throw new InputError(`${source.path} is nested more than ${MAX_FILE_DEPTH} deep`);
  }
  const { value, used, mistakes } = fillVariables(raw, env);
  refuseMistakes(source, mistakes);
  const parsed = contractsSchema.safeParse(value, { reportInput: true });
  if (!parsed.success) throw mistakeError(source, mistakesOf(parsed.error.issues));
  const file = parsed.data;
  const contracts = file.contracts ?? [];
  refuseMistakes(source, [
    ...checkServers(file),
    ...contracts.flatMap((contract, index) => [...checkContract(contract, file, ['contracts', index])]),
  ]);
  const { secrets } = secretsOfTarget({ kind: 'stdio', command: '', args: [], env: used });
  return { file, contracts, source, folder: dirname(resolve(source.path)), secrets };
}
