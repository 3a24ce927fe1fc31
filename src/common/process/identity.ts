import { hostname, userInfo } from 'node:os';

/** The names of this user and host. A user with no passwd entry, as in many containers, goes by number. */
export function localIdentity(): { readonly user: string; readonly host: string } {
  try {
    return { user: userInfo().username, host: hostname() };
  } catch {
    return { user: `uid ${process.getuid?.() ?? 'unknown'}`, host: hostname() };
  }
}
