import { isHttpUrl } from '../../common/text/http-url.js';
import type { InstallSettings } from '../types.js';

/** Whether the operator lets a listing fetch from this URL's origin or host. */
export function isAllowedRegistry(url: string, { allowedRegistries = [] }: InstallSettings): boolean {
  if (!isHttpUrl(url)) return false;
  const { origin, host } = new URL(url);
  return allowedRegistries.some((entry) =>
    isHttpUrl(entry) ? new URL(entry).origin === origin : entry.toLowerCase() === host,
  );
}
