import { join } from 'node:path';
import type { Environment } from '../net/index.js';

/** Where sign-ins are kept; `undefined` when the environment names no home. */
export function tokenPath(env: Environment): string | undefined {
  const folder = configFolder(env);
  return folder && join(folder, 'tokens.json');
}

function configFolder({ ASSAY_CONFIG_DIR, XDG_CONFIG_HOME, APPDATA, HOME }: Environment): string | undefined {
  if (ASSAY_CONFIG_DIR) return ASSAY_CONFIG_DIR;
  const shared = XDG_CONFIG_HOME || APPDATA || (HOME && join(HOME, '.config'));
  return shared ? join(shared, 'mcp-assay') : undefined;
}

/** The name under which a server's sign-in is kept. The query stays, since it may pick the tenant. */
export function loginKey(url: string): string {
  const { origin, pathname, search } = new URL(url);
  return `${origin}${pathname.replace(/\/$/, '')}${search}`;
}
