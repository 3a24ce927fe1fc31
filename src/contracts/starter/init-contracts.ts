import { existsSync } from 'node:fs';
import PQueue from 'p-queue';
import { stringify } from 'yaml';
import type { JsonObject } from '../../../json/values.js';
import { InputError, UnobservableError } from '../../common/errors.js';
import { editFile } from '../../common/files/edit-file.js';
import { isJsonPath } from '../../common/files/parse-file.js';
import { readText } from '../../common/files/read-text.js';
import { redactSecrets } from '../../common/secrets/index.js';
import type { DeploymentOptions } from '../deployment/deployment.js';
import { firstDeployment, tiersInUse } from '../deployment/suite-deployments.js';
import { testedTools } from '../file/contract-parts.js';
import { escapeVariables } from '../file/fill-variables.js';
import { isModulePath } from '../file/import-module.js';
import { checkContracts, loadContracts, type Suite } from '../file/load-contracts.js';
import { DEFAULT_CONCURRENCY } from '../run-contracts.js';
import { mapStrings } from '../values/map-strings.js';
import { appendContracts } from './append-contracts.js';
import { draftContract } from './draft-contract.js';

export interface InitOptions extends DeploymentOptions {
  /** The server of a new file. One that is there already names its own. */
  readonly server?: { url: string } | { command: string; args: string[]; cwd?: string };
}

export interface InitOutcome {
  readonly file: string;
  /** Tools whose new contract holds the shape that they returned. */
  readonly drafted: readonly string[];
  /** Tools whose new contract is a `skip`, to be filled in. */
  readonly skipped: readonly string[];
  /** Tools that had a contract, which stays as it was. */
  readonly kept: readonly string[];
}

/** Gives each listed tool that has no contract a first one, in a new file or at the end of one. */
export async function initContracts(path: string, options: InitOptions = {}): Promise<InitOutcome> {
  const { suite } = await startingPoint(path, options);
  const deployment = await firstDeployment(suite, options);
  try {
    const tier = suite.file.defaults?.tier;
    const shut = await deployment.open([tier, ...tiersInUse(suite)]);
    if (!deployment.tools) {
      const reason = shut.get(tier)?.problem.message ?? 'tools/list failed';
      throw new UnobservableError(
        redactSecrets(`cannot list the tools of ${deployment.shown}: ${reason}`, deployment.secrets),
      );
    }
    const covered = new Set(suite.contracts.flatMap(testedTools));
    const tools = [...deployment.tools.keys()];
    const drafts = await new PQueue({ concurrency: suite.file.concurrency ?? DEFAULT_CONCURRENCY }).addAll(
      tools.filter((tool) => !covered.has(tool)).map((tool) => () => draftContract(tool, deployment, tier)),
    );
    if (drafts.length > 0 || !existsSync(path)) await addDrafts(path, drafts, options);
    const namesOf = (isSkipped: boolean) =>
      drafts.filter((draft) => 'skip' in draft === isSkipped).map(({ tool }) => String(tool));
    return {
      file: path,
      drafted: namesOf(false),
      skipped: namesOf(true),
      kept: tools.filter((tool) => covered.has(tool)),
    };
  } finally {
    await deployment.close();
  }
}

/** Reads the file again, because it may have changed while the tools were being called. */
function addDrafts(path: string, drafts: readonly JsonObject[], options: InitOptions): Promise<void> {
  return editFile(path, async (save) => {
    const { suite, text } = await startingPoint(path, options);
    const covered = new Set(suite.contracts.flatMap(testedTools));
    await save(
      appendContracts(
        text,
        path,
        drafts.filter(({ tool }) => !covered.has(String(tool))),
      ),
    );
  });
}

async function startingPoint(
  path: string,
  { server, env = process.env }: InitOptions,
): Promise<{ suite: Suite; text: string }> {
  if (isModulePath(path)) throw new InputError(`--init writes YAML or JSON, and ${path} is a module`);
  if (existsSync(path)) {
    if (server) throw new InputError(`${path} is there already; to add to it, give --init the file alone`);
    return { suite: await loadContracts(path, env), text: await readText(path) };
  }
  if (!server)
    throw new InputError(
      `there is no ${path} yet, so --init needs the server's URL, or its command after --`,
    );
  const head = mapStrings({ server }, escapeVariables);
  const suite = checkContracts(head, { path, lineOf: () => undefined }, env);
  return { suite, text: isJsonPath(path) ? `${JSON.stringify(head, null, 2)}\n` : stringify(head) };
}
