import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { nameOf } from '../../../json/values.js';
import { surfaceOf } from '../../../scoring/index.js';
import type { Observation } from '../../../scoring/observation/observation.js';
import { InputError } from '../../common/errors.js';
import { type ConfigCheck, checkConfig } from '../clients/check-config.js';
import { type ClientName, clientOf, clientPlaces, userPlaces } from '../clients/client-places.js';
import { readClientConfig } from '../clients/read-client-config.js';
import type { GateFinding } from '../findings.js';
import { type AgentServer, agentFindings } from './agent-findings.js';

const NOT_NAMED = "a project's servers are contacted only when you name its file: assay check --all FILE";

type CheckOptions = Parameters<typeof checkConfig>[1];

export interface MachineFile extends ConfigCheck {
  /** False for a project's file that the user did not name. */
  readonly contacted: boolean;
  /** Why the file could not be read. */
  readonly problem?: string;
}

export interface MachineCheck {
  readonly files: MachineFile[];
  /** `unseen` names the servers whose tools are unknown, and so are no part of the findings. */
  readonly clients: {
    readonly client: string;
    readonly findings: GateFinding[];
    readonly unseen: string[];
  }[];
}

/** Checks each client's file in the usual places, and the `named` ones, then each client's servers together. */
export async function checkMachine(
  named: readonly string[],
  cwd: string,
  options: CheckOptions,
): Promise<MachineCheck> {
  const { env } = options;
  // A named file that cannot be read is bad input, to be told before any server is contacted.
  for (const path of named) await readClientConfig(path, env);
  const given = named.map((path) => resolve(path));
  const trusted = new Set([...userPlaces(env).map(({ path }) => path), ...given]);
  const places = new Map<string, ClientName | null>([
    ...given.map((path) => [path, clientOf(path, env) ?? null] as const),
    ...clientPlaces(env, cwd).map(({ path, client }) => [path, client] as const),
  ]);
  const checked: Awaited<ReturnType<typeof checkPlace>>[] = [];
  for (const [path, client] of places) {
    if (existsSync(path)) checked.push(await checkPlace(path, client, trusted.has(path), options));
  }
  const agentOf = ({ client, file }: MachineFile) => client ?? file;
  const clients = [...new Set(checked.map(({ file }) => agentOf(file)))].map((client) => {
    const own = checked.filter(({ file }) => agentOf(file) === client);
    const unseen = own
      .flatMap(({ file }) => file.servers)
      .filter(({ state, report }) => state !== 'disabled' && !report?.tools);
    return {
      client,
      findings: agentFindings(own.flatMap(({ seen }) => seen)),
      unseen: unseen.map(({ name }) => name),
    };
  });
  return { files: checked.map(({ file }) => file), clients };
}

async function checkPlace(
  path: string,
  client: ClientName | null,
  contacted: boolean,
  options: CheckOptions,
): Promise<{ file: MachineFile; seen: AgentServer[] }> {
  const config = await readClientConfig(path, options.env).catch((error: unknown) => {
    if (error instanceof InputError) return error;
    throw error;
  });
  if (config instanceof InputError)
    return { file: { file: path, client, servers: [], contacted: false, problem: config.message }, seen: [] };
  const observations = new Map<string, Observation>();
  const check = await checkConfig(config, {
    ...options,
    whyNoContact: contacted ? undefined : NOT_NAMED,
    onObserved: (name, observation) => observations.set(name, observation),
  });
  const seen = check.servers.flatMap(({ name, project, line, report }) => {
    const observation = observations.get(name);
    const endpoint = observation?.endpoints[0];
    const definitions = observation && endpoint && surfaceOf(observation, endpoint)?.tools;
    if (!definitions || !report?.tools) return [];
    const byName = new Map(definitions.map((definition) => [nameOf(definition), definition]));
    const { tools } = report;
    const location = { file: path, line };
    return [{ name, project, location, tools, definitions: tools.map((tool) => byName.get(tool.name)) }];
  });
  return { file: { ...check, client: client ?? check.client, contacted }, seen };
}
