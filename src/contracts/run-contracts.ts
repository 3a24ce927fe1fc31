import PQueue from 'p-queue';
import { InputError } from '../common/errors.js';
import { nameOfContract, testedTools } from './file/contract-parts.js';
import type { Suite } from './file/load-contracts.js';
import type { Contract } from './file/schema.js';
import type { ContractResult, ContractSubject } from './report.js';
import { runContract, type SuiteContext } from './run-contract.js';

export const DEFAULT_CONCURRENCY = 8;

export interface Entry {
  readonly contract: Contract;
  readonly subject: ContractSubject;
}

/** The contracts that `only` names, by their name or a tool under test; all when it is absent. */
export function selectContracts({ contracts, source }: Suite, only?: readonly string[]): Entry[] {
  const entries = contracts.map(
    (contract, index): Entry => ({
      contract,
      subject: {
        name: nameOfContract(contract),
        kind: contract.steps ? 'lifecycle' : 'call',
        tool: contract.tool ?? null,
        tools: testedTools(contract),
        line: source.lineOf(['contracts', index]) ?? null,
      },
    }),
  );
  if (!only) return entries;
  const isNamed = ({ subject }: Entry, name: string) => subject.name === name || subject.tools.includes(name);
  const unknown = only.find((name) => !entries.some((entry) => isNamed(entry, name)));
  if (unknown !== undefined) throw new InputError(`${source.path} has no contract for ${unknown}`);
  return entries.filter((entry) => only.some((name) => isNamed(entry, name)));
}

/** Runs contracts side by side, and those of one group in turn. The results are in the file's order. */
export async function runContracts(
  entries: readonly Entry[],
  suiteContext: SuiteContext,
  concurrency: number,
  onResult: (result: ContractResult) => void,
): Promise<ContractResult[]> {
  const queue = new PQueue({ concurrency });
  const lastOfGroup = new Map<string, Promise<unknown>>();
  const running = entries.map(({ contract, subject }) => {
    const { group } = contract;
    const turn = Promise.resolve(group === undefined ? undefined : lastOfGroup.get(group));
    const result = turn.then(() => queue.add(() => runContract(contract, subject, suiteContext)));
    if (group !== undefined) lastOfGroup.set(group, result);
    return result.then((done) => {
      onResult(done);
      return done;
    });
  });
  // A fault in one must not close the connections that the others still need for cleaning up.
  await Promise.allSettled(running);
  return Promise.all(running);
}
