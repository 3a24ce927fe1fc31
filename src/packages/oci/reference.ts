import type { ListedPackage } from '../../../scoring/observation/listing.js';
import { quoted } from '../../common/text/wording.js';
import { isLoopbackHost } from '../../net/index.js';
import { isAllowedRegistry } from '../fetching/allowed-registries.js';
import { refused, theirFault } from '../fetching/failures.js';
import type { InstallSettings } from '../types.js';

export interface ImageReference {
  /** With its registry, such as `docker.io/library/alpine`. */
  readonly name: string;
  readonly repository: string;
  /** Where the registry's API is. */
  readonly origin: string;
  /** The operator or user chose the registry, so its address may be private. */
  readonly isChosen: boolean;
  readonly tag?: string;
  readonly digest?: string;
}

export const DIGEST = /^sha256:[\da-f]{64}$/;

const DOCKER_HUB = 'docker.io';
const DOCKER_HUB_NAMES = /^((index|registry-1)\.docker\.io|(registry\.)?hub\.docker\.com)$/;
/** Public registries that any listing may name. */
const WELL_KNOWN =
  /^(docker\.io|ghcr\.io|quay\.io|gcr\.io|mcr\.microsoft\.com|public\.ecr\.aws|registry\.gitlab\.com|[a-z\d-]+-docker\.pkg\.dev|[a-z\d-]+\.azurecr\.io)$/;
const SKOPEO_TRANSPORT =
  /^(dir|oci|oci-archive|docker-archive|docker-daemon|containers-storage|sif|tarball|ostree):/;
const PARTS = /^([^@]+?)(?::([^/:@]+))?(?:@(.+))?$/;
const HOST = /^[a-z\d][a-z\d.-]*(:\d{1,5})?$/;
const PATH_PART = /^[a-z\d]+(?:(?:\.|__?|-+)[a-z\d]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const MAX_LENGTH = 512;

/** Reads an identifier as `docker run` does. A tag or digest in it counts before the listing's version. */
export function imageReference(listed: ListedPackage, settings: InstallSettings): ImageReference {
  const identifier = listed.identifier.trim();
  const notAnImage = `${quoted(identifier)} is not the name of an image in a registry`;
  if (identifier.length > MAX_LENGTH || SKOPEO_TRANSPORT.test(identifier)) throw refused(notAnImage);
  const [, name = '', ownTag, ownDigest] = PARTS.exec(identifier) ?? [];
  const [first = '', ...rest] = name.split('/');
  const hasHost = rest.length > 0 && /[.:]|^localhost$/.test(first);
  const host = (hasHost ? first.toLowerCase() : hostOf(listed.registryBaseUrl)).replace(
    DOCKER_HUB_NAMES,
    DOCKER_HUB,
  );
  const path = hasHost ? rest : [first, ...rest];
  const version = ownTag || ownDigest ? undefined : listed.version?.trim() || undefined;
  const [tag, digest] = version?.startsWith('sha256:')
    ? [undefined, version]
    : [ownTag ?? version, ownDigest];

  const isHost = HOST.test(host) && URL.canParse(`https://${host}`);
  if (!isHost || !path.every((part) => PATH_PART.test(part))) throw theirFault(notAnImage);
  if (tag !== undefined && !TAG.test(tag)) throw theirFault(`${quoted(tag)} is not the tag of an image`);
  if (digest !== undefined && !DIGEST.test(digest))
    throw refused(`${quoted(digest)} is not a SHA-256 digest`);
  const repository = (host === DOCKER_HUB && path.length === 1 ? ['library', ...path] : path).join('/');
  return { name: `${host}/${repository}`, repository, tag, digest, ...registryOf(host, settings) };
}

/** Older listings keep the registry apart from the identifier. */
function hostOf(baseUrl: string | undefined): string {
  if (!baseUrl) return DOCKER_HUB;
  return URL.parse(baseUrl.includes('://') ? baseUrl : `https://${baseUrl}`)?.host ?? '';
}

function registryOf(host: string, settings: InstallSettings): Pick<ImageReference, 'origin' | 'isChosen'> {
  if (WELL_KNOWN.test(host)) {
    return { origin: `https://${host === DOCKER_HUB ? 'registry-1.docker.io' : host}`, isChosen: false };
  }
  const secure = `https://${host}`;
  const origins = isLoopbackHost(new URL(secure).hostname) ? [`http://${host}`, secure] : [secure];
  const origin = origins.find((one) => settings.askedBy === 'user' || isAllowedRegistry(one, settings));
  if (origin) return { origin, isChosen: true };
  throw refused(`the listing names the registry ${quoted(host)}, which is not among the allowed registries`);
}
