import type { ContractsInput } from './file/schema.js';

/** Gives a contracts module its types: `export default defineContracts({ … })`. It is checked when loaded. */
export function defineContracts(contracts: ContractsInput): ContractsInput {
  return contracts;
}
