import { packageTarget } from '../../probes/packages/package-target.js';
import type { LocalLaunch } from '../launch/launch.js';

const RUNNERS = { npm: ['npx', '-y'], pypi: ['uvx'], oci: ['docker', 'run', '-i', '--rm'] } as const;

/**
 * `npm:NAME@VERSION` and its like, as the command by which a client would start it. The lock keeps that command,
 * so a typed package and a config file's entry are one case from here on.
 */
export function launchOfPackage(text: string): LocalLaunch {
  const { type, identifier, version } = packageTarget(text);
  const [command, ...options] = RUNNERS[type];
  const spec = version === undefined ? identifier : `${identifier}@${version}`;
  return { kind: 'stdio', command, args: [...options, spec], env: {} };
}
