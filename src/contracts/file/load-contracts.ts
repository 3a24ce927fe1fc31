import { dirname, resolve } from 'node:path';
import { nestsDeeperThan } from '../../../json/values.js';
import { InputError } from '../../common/errors.js';
import { checkFile, type FileLines, refuseMistakes } from '../../common/files/file-mistakes.js';
import { parseFile } from '../../common/files/parse-file.js';
import { MAX_FILE_DEPTH, TOO_DEEP } from '../../common/files/parse-json.js';
import { readText } from '../../common/files/read-text.js';
import { MEBIBYTE } from '../../common/units.js';
import { secretsOfTarget } from '../../mcp/target-secrets.js';
import type { Environment } from '../../net/index.js';
import { checkContract } from './check-contract.js';
import { checkServers } from './check-servers.js';
import { fillVariables } from './fill-variables.js';
import { importContracts, isModulePath, moduleLineFinder } from './import-module.js';
import { type Contract, type ContractsFile, contractsSchema } from './schema.js';

export const MAX_CONTRACTS_BYTES = 4 * MEBIBYTE;

/** A contracts file that has no mistake. */
export interface Suite {
  readonly file: ContractsFile;
  readonly contracts: readonly Contract[];
  readonly source: FileLines;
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
    : parseFile(text, path);
  return checkContracts(value, { path, lineOf }, env);
}

export function checkContracts(raw: unknown, source: FileLines, env: Environment): Suite {
  if (nestsDeeperThan(raw, MAX_FILE_DEPTH)) {
    throw new InputError(`${source.path} is ${TOO_DEEP}`);
  }
  const { value, used, mistakes } = fillVariables(raw, env);
  refuseMistakes(source, mistakes);
  const file = checkFile(contractsSchema, { ...source, value });
  const contracts = file.contracts ?? [];
  refuseMistakes(source, [
    ...checkServers(file),
    ...contracts.flatMap((contract, index) => [...checkContract(contract, file, ['contracts', index])]),
  ]);
  const { secrets } = secretsOfTarget({ kind: 'stdio', command: '', args: [], env: used });
  return { file, contracts, source, folder: dirname(resolve(source.path)), secrets };
}
