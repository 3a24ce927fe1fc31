import { InputError } from '../common/errors.js';
import { isHttpUrl } from '../common/text/http-url.js';
import { PAGE_SIZE } from './latest-entries.js';

export const OFFICIAL_REGISTRY = 'https://registry.modelcontextprotocol.io';

/** The address of a registry's list, from its base URL or any longer form, with the user's own query. */
export function listUrlOf(source: string): URL {
  if (!isHttpUrl(source)) {
    throw new InputError('the registry must be a file or a valid http:// or https:// address');
  }
  const url = new URL(source);
  const path = url.pathname.replace(/\/+$/, '');
  if (/\/v\d[\d.]*\/servers$/.test(path)) url.pathname = path;
  else url.pathname = /\/v0(\.\d+)?$/.test(path) ? `${path}/servers` : `${path}/v0.1/servers`;
  url.hash = '';
  url.searchParams.sort();
  return url;
}

/** The first page's address. Later pages differ from it only in `cursor`. */
export function firstPageUrl(listUrl: URL, updatedSince?: Date | string): URL {
  const url = new URL(listUrl);
  const query = url.searchParams;
  if (!query.has('limit')) query.set('limit', String(PAGE_SIZE));
  if (updatedSince !== undefined) query.set('updated_since', rfc3339(updatedSince));
  // A latest version that is deleted stops being the latest, so changes are asked for in every version.
  if (!query.has('version') && !query.has('updated_since')) query.set('version', 'latest');
  // `updated_since` brings deleted rows by itself, and the registry refuses to be told otherwise.
  if (query.has('updated_since')) query.delete('include_deleted');
  else if (!query.has('include_deleted')) query.set('include_deleted', 'true');
  return url;
}

function rfc3339(time: Date | string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) throw new InputError(`updatedSince is not a time: ${String(time)}`);
  return date.toISOString();
}

export function withoutPassword(url: URL): URL {
  return Object.assign(new URL(url), { username: '', password: '' });
}
