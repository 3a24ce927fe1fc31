import { resolve } from 'node:path';
import { InputError } from '../../common/errors.js';
import type { Environment } from '../../net/index.js';
import type { DeclaredServer } from '../declared-server.js';
import { finding, type GateFinding } from '../findings.js';
import type { Launch } from '../launch/launch.js';
import { Variables } from '../launch/variables.js';
import type { Policy } from './policy.js';
import { isGuardedBy } from './proxy-entry.js';
import { serverBreaches } from './server-rules.js';

/** What the policy says of a server from its entry alone. */
export interface EntryStanding {
  readonly findings: readonly GateFinding[];
  /** The entry starts the proxy under this same policy. */
  readonly isGuarded: boolean;
}

/** Why the server may be neither contacted nor started, if the policy says so. */
export function whyForbidden(standing: EntryStanding | undefined): string | undefined {
  return standing?.findings.length ? 'the policy forbids it, so it was not contacted or started' : undefined;
}

export async function entryStanding(
  policy: Policy,
  name: string,
  declared: Pick<DeclaredServer, 'launch' | 'folder' | 'disabled' | 'location'> | undefined,
  { env, now }: { readonly env: Environment; readonly now: Date },
): Promise<EntryStanding> {
  if (!declared?.launch || declared.disabled) return { findings: [], isGuarded: false };
  const { folder, location } = declared;
  const launch = withVariables(declared.launch, env, folder);
  return {
    findings: serverBreaches(policy, name, launch, now).map(({ words }) =>
      finding('forbidden_server', `The policy forbids the server ${name}: ${words}.`, { location }),
    ),
    isGuarded: await isGuardedBy(policy, name, launch),
  };
}

/** The launch as the proxy would see it. A word whose variable is not set stays as it is written. */
function withVariables(launch: Launch, env: Environment, folder: string): Launch {
  const variables = new Variables(env, folder);
  const expand = (word: string) => {
    try {
      return variables.expand(word);
    } catch (error) {
      if (error instanceof InputError) return word;
      throw error;
    }
  };
  if (launch.kind === 'http') return { ...launch, url: expand(launch.url) };
  const { command, args, cwd } = launch;
  return {
    ...launch,
    command: expand(command),
    args: args.map(expand),
    cwd: resolve(folder, expand(cwd ?? '.')),
  };
}
