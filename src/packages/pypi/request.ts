import pep440 from '@renovatebot/pep440';
import type { ListedPackage } from '../../../scoring/observation/listing.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import { quoted } from '../../common/text/wording.js';
import { isAllowedRegistry } from '../fetching/allowed-registries.js';
import { refused, theirFault } from '../fetching/failures.js';
import type { InstallSettings } from '../types.js';

export const PUBLIC_INDEX = 'https://pypi.org/simple';
const PUBLIC_HOSTS = ['pypi.org', 'www.pypi.org', 'pypi.python.org'];
/** A name with optional extras. Nothing that uv would read as a flag, a path or a URL fits. */
const IDENTIFIER = /^([a-z\d](?:[\w.-]*[a-z\d])?)(\[[a-z\d][\w.-]*(?:, ?[a-z\d][\w.-]*)*\])?$/i;
const ARCHIVE_NAME = /\.(whl|zip|tar|tgz|tbz|txz|tlz|tar\.\w+)$/i;

/** What uv is asked for. */
export interface PypiRequest {
  readonly name: string;
  /** Absent when the newest is wanted. */
  readonly version?: string;
  readonly requirement: string;
  /** Absent when the user's own uv settings choose it. */
  readonly index?: string;
}

export function pypiRequest(listed: ListedPackage, settings: InstallSettings): PypiRequest {
  const [, name, extras = ''] = IDENTIFIER.exec(listed.identifier.trim()) ?? [];
  if (!name || ARCHIVE_NAME.test(name)) {
    throw refused(`${quoted(listed.identifier)} is not the name of a PyPI project`);
  }
  const index = chosenIndex(listed.registryBaseUrl, settings);
  const asked = listed.version?.trim();
  if (!asked || asked === 'latest') return { name, requirement: name + extras, index };
  const version = pep440.clean(asked);
  if (!version) throw theirFault(`${quoted(asked)} is not the version of a Python package`);
  return { name, version, requirement: `${name}${extras}==${version}`, index };
}

/** A listing's mention of the public index stands for whichever index is configured. */
function chosenIndex(listed: string | undefined, settings: InstallSettings): string | undefined {
  const isUser = settings.askedBy === 'user';
  const own = isUser ? settings.pypiIndex : withoutLogin(settings.pypiIndex ?? PUBLIC_INDEX);
  if (!listed || PUBLIC_HOSTS.includes(URL.parse(listed)?.host ?? '')) return own;
  const index = isHttpUrl(listed) ? withoutLogin(listed).replace(/(\/simple)?$/, '/simple') : undefined;
  if (own && index === withoutLogin(own)) return own;
  if (index && isAllowedRegistry(index, settings)) return index;
  throw refused(`the listing names the index ${quoted(listed)}, which is not among the allowed registries`);
}

export function withoutLogin(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/+$/, '');
}
