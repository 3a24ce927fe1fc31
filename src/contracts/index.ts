import type { ContractsInput } from './file/schema.js';

export type { Check, CheckContext, ContractsInput } from './file/schema.js';
export { type ContractOutcome, OUTCOMES } from './outcomes.js';
export { junitOf } from './output/junit.js';
export { prometheusOf } from './output/prometheus.js';
export type { ContractResult, TestReport } from './report.js';
export { type InitOptions, type InitOutcome, initContracts } from './starter/init-contracts.js';
export { type TestOptions, testContracts } from './test-contracts.js';

/** Gives a contracts module its types: `export default defineContracts({ … })`. It is checked when loaded. */
export function defineContracts(contracts: ContractsInput): ContractsInput {
  return contracts;
}
