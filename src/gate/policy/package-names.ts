import type { LocalLaunch } from '../launch/launch.js';
import { packageOf, runnerCallOf } from '../launch/package-of.js';

const REGISTRY_NAME = /^@?\w[\w.:-]*(?:\/\w[\w.-]*)*$/;
/** Not an alias, a URL or a file, each of which runs other code under the same name. */
const REGISTRY_VERSION = /^(?:sha256:\w+|(?!\.|.*\.(?:tgz|tar|gz|zip|whl)$)[\w.+^~<>=!*,| -]*)$/i;
/** Options of npx, uvx and the like that fetch from elsewhere, or run more than the package. */
const CHANGES_CODE =
  /^(?:-[cfiw]|--(?:call|(?:@.*:)?registry|userconfig|node-options|with.*|.*index.*|find-links|pip-args))$/;

/** `npm:NAME` and `npm:NAME@VERSION`; nothing when the command may run more than that one package. */
export function packageNamesOf(launch: LocalLaunch): string[] {
  const call = runnerCallOf(launch);
  const runs = packageOf(launch);
  if (!runs || call?.packages.length !== 1) return [];
  const { ecosystem, name, version } = runs;
  if (!REGISTRY_NAME.test(name) || !REGISTRY_VERSION.test(version ?? '')) return [];
  if (ecosystem !== 'oci' && call.options.some((option) => CHANGES_CODE.test(option.name))) return [];
  const plain = `${ecosystem}:${name}`;
  if (version === null) return [plain];
  return [plain, `${plain}@${version}`, ...(ecosystem === 'oci' ? [`${plain}:${version}`] : [])];
}
