import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { splitWords } from '../common/text/split-words.js';
import type { Environment } from '../net/index.js';

// Not `start` on Windows, which needs a shell, and that would interpret the `&` of a query.
const OPENERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'open',
  win32: 'rundll32 url.dll,FileProtocolHandler',
};

/** Hands a web address to `BROWSER` or the system's opener, with no shell. False if that could not start. */
export async function openBrowser(url: URL, env: Environment): Promise<boolean> {
  if (url.protocol !== 'https:' && url.protocol !== 'http:') return false;
  const opener = env.BROWSER?.trim() || (OPENERS[process.platform] ?? 'xdg-open');
  const [command = '', ...words] = existsSync(opener) ? [opener] : splitWords(opener);
  const template = words.some((word) => word.includes('%s')) ? words : [...words, '%s'];
  const args = template.map((word) => word.replace('%s', () => url.href));
  const child = spawn(command, args, { env, stdio: 'ignore', detached: true });
  child.unref();
  return once(child, 'spawn').then(
    () => true,
    () => false,
  );
}
