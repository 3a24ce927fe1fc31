import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { isObject, type JsonObject } from '../../../json/values.js';
import { InputError, UnobservableError } from '../../common/errors.js';
import { parseFile } from '../../common/files/parse-file.js';
import { decodeText, readText } from '../../common/files/read-text.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import { type Credentials, DEFAULT_MAX_BYTES, type Http, NetError } from '../../net/index.js';
import { mapStrings } from '../values/map-strings.js';

/** Where the files that a document refers to are put, so that every `$ref` is a local one. */
const FILES_KEY = 'x-assay-files';
export const MAX_FILES = 200;

export interface DocumentAccess {
  readonly folder: string;
  readonly http: Http;
  /** Sent only if the document is on their origin. */
  readonly credentials?: Credentials;
}

/** An OpenAPI document with the files that it refers to. One at a URL may refer only to its own origin. */
export async function readDocument(place: string, access: DocumentAccess): Promise<JsonObject> {
  const root = isHttpUrl(place) ? new URL(place) : pathToFileURL(resolve(access.folder, place));
  const urls = [root.href];
  const files: unknown[] = [];
  for (const url of urls) {
    const localise = (reference: string) => {
      const target = URL.canParse(reference, url) ? new URL(reference, url) : undefined;
      if (target?.protocol !== root.protocol || target.host !== root.host) return reference;
      const pointer = target.hash.slice(1);
      target.hash = '';
      if (!urls.includes(target.href)) urls.push(target.href);
      if (urls.length > MAX_FILES)
        throw new InputError(`the OpenAPI document refers to over ${MAX_FILES} files`);
      const index = urls.indexOf(target.href);
      return index === 0 ? `#${pointer}` : `#/${FILES_KEY}/${index}${pointer}`;
    };
    const file = await readOne(new URL(url), access);
    files.push(mapStrings(file, (text, path) => (path.at(-1) === '$ref' ? localise(text) : text)));
  }
  const [document] = files;
  if (isObject(document) && isObject(document.paths)) return { ...document, [FILES_KEY]: files };
  throw new InputError(`${nameOf(root)} is not an OpenAPI document: it has no paths`);
}

async function readOne(url: URL, access: DocumentAccess): Promise<unknown> {
  const name = nameOf(url);
  const text =
    url.protocol === 'file:'
      ? await readText(name, { maxBytes: DEFAULT_MAX_BYTES })
      : await download(url, access);
  return parseFile(text, name).value;
}

async function download(url: URL, { http, credentials }: DocumentAccess): Promise<string> {
  const unread = (why: string) => new UnobservableError(`${nameOf(url)} could not be read: ${why}`);
  try {
    const response = await http.request(url.href, { credentials });
    const bytes = await response.bytes();
    if (response.status !== 200) throw unread(`HTTP ${response.status}`);
    return decodeText(bytes);
  } catch (error) {
    throw error instanceof NetError ? unread(error.failure.detail) : error;
  }
}

function nameOf(url: URL): string {
  return url.protocol === 'file:' ? fileURLToPath(url) : url.origin + url.pathname;
}
