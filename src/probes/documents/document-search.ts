import type { JsonObject } from '../../../json/values.js';
import type { ProbeFailure, ProbeResult } from '../../../scoring/observation/probe-result.js';
import { ok, voidsObservation } from '../../../scoring/observation/probe-result.js';
import type { Fetched } from './fetch-documents.js';

export interface FoundDocument {
  url: string;
  body: JsonObject;
}

/** Looks in one place after another, and remembers what went wrong on the way. */
export class DocumentSearch {
  #failure: ProbeFailure | undefined;
  #ended = false;

  /** Whether a place so far could not be read. */
  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  /** The document at a place; `null` when there is none, it could not be read, or the search has ended. */
  async look(fetch: () => Promise<Fetched>): Promise<JsonObject | null> {
    if (this.#ended) return null;
    const fetched = await fetch();
    if (fetched.state !== 'failed') return fetched.state === 'ok' ? fetched.value : null;
    if (!this.#failure || voidsObservation(fetched)) this.#failure = fetched;
    this.#ended = voidsObservation(fetched) || fetched.cause === 'timeout';
    return null;
  }

  /** "Nothing is published" is said only when every place could be read. */
  result<Value>(value: Value, found: boolean): ProbeResult<Value> {
    return this.#failure && (!found || voidsObservation(this.#failure)) ? this.#failure : ok(value);
  }
}

/** The document at the first of `urls` that has an acceptable one. */
export async function findFirst(
  urls: readonly string[],
  fetch: (url: string) => Promise<Fetched>,
  accepts: (document: FoundDocument) => boolean,
): Promise<ProbeResult<FoundDocument | null>> {
  const search = new DocumentSearch();
  for (const url of new Set(urls)) {
    const body = await search.look(() => fetch(url));
    if (body && accepts({ url, body })) return ok({ url, body });
  }
  return search.result(null, false);
}

/** A URL's path without its trailing slashes; empty at the root. */
export function barePath({ pathname }: URL): string {
  let end = pathname.length;
  while (pathname[end - 1] === '/') end--;
  return pathname.slice(0, end);
}
