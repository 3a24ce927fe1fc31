import { InputError } from '../common/errors.js';
import { readText, sourceName } from '../common/files/read-text.js';

const MAX_FILE_BYTES = 4 * 1024 * 1024;
const HOST = /^(?:[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])$/;
const HAS_SCHEME = /^https?:\/\//i;

interface Place {
  readonly hostname: string;
  /** `null` for any. */
  readonly port: string | null;
  /** With no slash at its end, so the root is empty. */
  readonly path: string;
}

/**
 * Who asked not to be probed: domains, URLs, servers and namespaces. Since `example.com/mcp` may be a name or
 * an address, it counts as both: to leave out too much is the smaller wrong.
 */
export class OptOuts {
  readonly entries: readonly string[];
  /** In lower case. */
  readonly names: string[] = [];
  /** In lower case, each with its closing slash. */
  readonly namespaces: string[] = [];
  readonly #placesByHost = new Map<string, Place[]>();

  constructor(entries: readonly string[]) {
    this.entries = entries;
    for (const entry of entries) {
      const place = placeOf(entry);
      if (!place) throw new InputError(problemWith(entry));
      this.#placesByHost.set(place.hostname, [...(this.#placesByHost.get(place.hostname) ?? []), place]);
      if (HAS_SCHEME.test(entry)) continue;
      const name = entry.toLowerCase();
      if (/^[^/]+\/\*?$/.test(name)) this.namespaces.push(name.replace(/\*$/, ''));
      else this.names.push(name);
    }
  }

  hasUrl(address: string): boolean {
    const url = this.#placesByHost.size > 0 && URL.parse(address);
    if (!url) return false;
    const port = url.port || (url.protocol === 'https:' ? '443' : '80');
    const covers = (place: Place) =>
      (place.port === null || place.port === port) &&
      `${url.pathname.toLowerCase()}/`.startsWith(`${place.path}/`);
    const labels = url.hostname.replace(/\.$/, '').split('.');
    return labels.some((_, index) => this.#placesByHost.get(labels.slice(index).join('.'))?.some(covers));
  }
}

/** Reads an opt-out list: an entry a line, with `#` comments. One bad entry refuses the file. */
export async function readOptOuts(path: string): Promise<string[]> {
  const lines = (await readText(path, { maxBytes: MAX_FILE_BYTES })).split('\n');
  return lines.flatMap((line, index) => {
    const entry = line.replace(/(^|\s)#.*/, '').trim();
    if (entry === '') return [];
    if (!placeOf(entry))
      throw new InputError(`${sourceName(path)}, line ${index + 1}: ${problemWith(entry)}`);
    return [entry];
  });
}

function problemWith(entry: string): string {
  return `expected one domain, URL, server name or namespace/* to opt out, not ${JSON.stringify(entry.slice(0, 100))}`;
}

function placeOf(entry: string): Place | undefined {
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
    path: url.pathname.toLowerCase().replace(/\/+$/, ''),
  };
}
