import type { Contract, ContractStep, ContractsFile, Expectation } from './schema.js';

/** The calls under test. A contract for one call is a lifecycle of one step. */
export function stepsOf(contract: Contract): ContractStep[] {
  const { tool, steps = [] } = contract;
  return tool === undefined ? steps : [{ ...contract, tool }];
}

export function testedTools(contract: Contract): string[] {
  return [...new Set(stepsOf(contract).map(({ tool }) => tool))];
}

/** Every call that a contract names, for checks and clean-up too, with the tier that makes it. */
export function callsOf(contract: Contract, { defaults }: ContractsFile): { tool?: string; tier?: string }[] {
  const outer = contract.tier ?? defaults?.tier;
  const ofSteps = stepsOf(contract).flatMap((step) =>
    [step, ...(step.sideEffects ?? []), ...(step.events ?? [])].map(({ tool, tier }) => ({
      tool,
      tier: tier ?? step.tier ?? outer,
    })),
  );
  return [...ofSteps, ...(contract.cleanup ?? []).map(({ tool, tier }) => ({ tool, tier: tier ?? outer }))];
}

export function nameOfContract(contract: Contract): string {
  return contract.name ?? testedTools(contract).join(' > ');
}

export function assertsShape({ keys = [], types = {} }: Expectation): boolean {
  return keys.length > 0 || Object.keys(types).length > 0;
}

/** Whether it asks for something to be in the result. A check for absence does not count, as an error would pass it. */
export function assertsContent(expect: Expectation): boolean {
  const { values = {}, text, contains } = expect;
  return assertsShape(expect) || Object.keys(values).length > 0 || (text ?? contains) !== undefined;
}

export function assertsSomething(expect: Expectation = {}): boolean {
  const { status, lacks, gone, check } = expect;
  return assertsContent(expect) || (status ?? lacks ?? gone ?? check) !== undefined;
}
