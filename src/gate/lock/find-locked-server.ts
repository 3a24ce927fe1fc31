import { digestJson } from '../../../scoring/digest.js';
import { InputError } from '../../common/errors.js';
import { REDACTED, REFERENCE } from '../../common/secrets/index.js';
import type { Target } from '../../mcp/index.js';
import { behindProxy } from '../launch/behind-proxy.js';
import type { Launch } from '../launch/launch.js';
import { fitsPieces } from '../policy/wildcards.js';
import type { LockedServer, LockFile } from './lock-file.js';

/**
 * The server of that name, or the one that a target reaches. A reference or a redacted value in the lock
 * stands for any text, but an exact match comes first. Several matches with different tools are an error.
 */
export function findLockedServer(lock: LockFile, wanted: Target | string): LockedServer | undefined {
  if (typeof wanted === 'string') return lock.servers.find(({ name }) => name === wanted);
  const words = wordsOf(wanted);
  const matching = (fits: (locked: string, given: string) => boolean) =>
    lock.servers.filter(({ launch }) => {
      const reached = launch && behindProxy(launch);
      const locked = reached?.kind === wanted.kind ? wordsOf(reached) : [];
      return locked.length === words.length && locked.every((word, index) => fits(word, words[index] ?? ''));
    });
  const exact = matching((locked, given) => locked === given);
  const found = exact.length > 0 ? exact : matching(fitsTemplate);
  if (new Set(found.map(({ tools }) => digestJson(tools.map(({ digest }) => digest)))).size > 1) {
    const names = found.map(({ name }) => `"${name}"`).join(', ');
    throw new InputError(`several servers in the lock file fit this target (${names}); name one`);
  }
  return found[0];
}

function wordsOf(target: Target | Launch): string[] {
  if (target.kind === 'stdio') return [target.command, ...target.args];
  const url = target.url.replace(/(?<=:\/\/)[^/?#]*@/, '').replace(/#.*/s, '');
  const normal = !url.includes('${') && URL.canParse(url) ? new URL(url).href : url;
  return [normal.replace(/\/(?=\?|$)/, '')];
}

function fitsTemplate(template: string, text: string): boolean {
  return fitsPieces(template.replace(REFERENCE, REDACTED).split(REDACTED), text);
}
