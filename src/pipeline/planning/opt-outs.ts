import type { ListedPackage } from '../../../scoring/observation/listing.js';
import { InputError } from '../../common/errors.js';
import { lineError } from '../../common/files/file-mistakes.js';
import { readText, sourceName } from '../../common/files/read-text.js';
import { MEBIBYTE } from '../../common/units.js';
import { packageKeys } from '../../store/queries/package-keys.js';

export const MAX_FILE_BYTES = 4 * MEBIBYTE;
/** The most that a DNS name can have. */
const MAX_HOST_LABELS = 127;
const HOST = /^(?:[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])$/;
const HAS_SCHEME = /^https?:\/\//i;
const PACKAGE = /^(npm|pypi|oci):([^\s*,;"'<>\\]+)$/i;

interface OptOutPlace {
  readonly hostname: string;
  /** `null` for any. */
  readonly port: string | null;
  /** With no slash at its end, so the root is empty. */
  readonly path: string;
}

/**
 * Who asked not to be probed: domains, URLs, servers, namespaces and packages. Since `example.com/mcp` may be a name or
 * an address, it counts as both: skipping too many servers does less harm than probing one that opted out.
 */
export class OptOuts {
  readonly entries: readonly string[];
  /** In lower case. */
  readonly names: string[] = [];
  /** In lower case, each with its closing slash. */
  readonly namespaces: string[] = [];
  /** For each host, its paths; for each path, its ports. */
  readonly #hosts = new Map<string, Map<string, Set<OptOutPlace['port']>>>();
  readonly #packages = new Set<string>();
  #longestPath = 0;

  constructor(entries: readonly string[]) {
    this.entries = entries;
    for (const entry of entries) {
      const [, type, identifier] = PACKAGE.exec(entry) ?? [];
      if (type && identifier) this.#packages.add(packageKey(type.toLowerCase(), identifier));
      const place = placeOf(entry);
      if (!place && type) continue;
      if (!place) throw new InputError(problemWith(entry));
      this.#add(place);
      if (HAS_SCHEME.test(entry)) continue;
      const name = entry.toLowerCase();
      if (/^[^/]+\/\*?$/.test(name)) this.namespaces.push(name.replace(/\*$/, ''));
      else this.names.push(name);
    }
  }

  /** A bundle or an image also counts when it is fetched from a place that opted out. */
  hasPackage({ registryType: type, identifier }: ListedPackage): boolean {
    const address = type === 'oci' ? `https://${packageKeys(identifier, type)[0]}` : identifier;
    return this.#packages.has(packageKey(type, identifier)) || this.hasUrl(address);
  }

  hasUrl(address: string): boolean {
    const url = this.#hosts.size > 0 && URL.parse(address);
    if (!url) return false;
    const port = url.port || (url.protocol === 'https:' ? '443' : '80');
    const path = `${url.pathname.toLowerCase()}/`.slice(0, this.#longestPath + 1);
    const parents = Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
    const labels = url.hostname.replace(/\.$/, '').split('.').slice(-MAX_HOST_LABELS);
    return labels.some((_, index) => {
      const paths = this.#hosts.get(labels.slice(index).join('.'));
      return parents
        .map((parent) => paths?.get(parent))
        .some((ports) => ports?.has(null) || ports?.has(port));
    });
  }

  #add({ hostname, port, path }: OptOutPlace): void {
    const paths = this.#hosts.get(hostname) ?? new Map<string, Set<OptOutPlace['port']>>();
    paths.set(path, (paths.get(path) ?? new Set<OptOutPlace['port']>()).add(port));
    this.#hosts.set(hostname, paths);
    this.#longestPath = Math.max(this.#longestPath, path.length);
  }
}

/** Reads an opt-out list: an entry a line, with `#` comments. One bad entry refuses the file. */
export async function readOptOuts(path: string): Promise<string[]> {
  const text = await readText(path, { maxBytes: MAX_FILE_BYTES });
  // A failed download or a full disk leaves an empty file, and reading it would clear the stored list.
  if (text.trim() === '') {
    throw new InputError(
      `${sourceName(path)} is empty; to clear the opt-out list, give a file that holds only a # comment`,
    );
  }
  return text.split('\n').flatMap((line, index) => {
    const entry = line.replace(/(^|\s)#.*/, '').trim();
    if (entry === '') return [];
    if (!placeOf(entry) && !PACKAGE.test(entry))
      throw lineError(sourceName(path), index + 1, problemWith(entry));
    return [entry];
  });
}

function packageKey(type: string, identifier: string): string {
  return `${type}:${packageKeys(identifier, type).at(-1)}`;
}

function problemWith(entry: string): string {
  return `expected one domain, URL, server name or namespace/* to opt out, not ${JSON.stringify(entry.slice(0, 100))}`;
}

function placeOf(entry: string): OptOutPlace | undefined {
  const bare = entry
    .replace(HAS_SCHEME, '')
    .replace(/^\*?\./, '')
    .replace(/\/\*$/, '');
  // A wildcard or a separator that we took literally would silently match nobody.
  const url = /[\s*,;"'<>\\]|:\/\/|^\/|^[^/]*@/.test(bare) ? null : URL.parse(`http://${bare}`);
  const hostname = url?.hostname.replace(/\.$/, '');
  if (!url || !hostname || !HOST.test(hostname)) return undefined;
  const port = /^[^/?#]*:(\d+)(?:[/?#]|$)/.exec(bare)?.[1];
  return {
    hostname,
    port: port === undefined ? null : String(Number(port)),
    path: url.pathname.toLowerCase().replace(/(?<!\/)\/+$/, ''),
  };
}
