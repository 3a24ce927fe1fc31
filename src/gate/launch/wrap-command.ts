import { InputError } from '../../common/errors.js';
import { hasOpenQuote, splitWords } from '../../common/text/split-words.js';
import type { StdioTarget } from '../../mcp/index.js';

/** Splits `--wrap` into words. Quotes group; nothing else is special, as no shell reads it. */
export function parseWrapper(text: string): string[] {
  if (hasOpenQuote(text)) throw new InputError('--wrap has a quote that is not closed');
  if (text.trim() === '') throw new InputError('--wrap is empty');
  return splitWords(text);
}

/**
 * Puts a command behind a wrapper such as `docker run`. The word `{env}` becomes `-e NAME` for each of the
 * command's variables, so their values stay out of the process list; `{cwd}` is its working folder.
 */
export function wrapCommand(target: StdioTarget, wrapper: readonly string[]): StdioTarget {
  const names = Object.keys(target.env ?? {});
  // The wrapper runs outside the container, with these variables, before anything is contained.
  const unsafe = names.find(affectsWrapper);
  if (unsafe) throw new InputError(`its variable ${unsafe} would act on the wrapper, outside the container`);
  const [command = '', ...args] = wrapper.flatMap((word) =>
    word === '{env}'
      ? names.flatMap((name) => ['-e', name])
      : word.replaceAll('{cwd}', () => target.cwd ?? process.cwd()),
  );
  if (target.command.startsWith('-'))
    throw new InputError('its command would be read as an option of the wrapper');
  return { ...target, command, args: [...args, target.command, ...target.args] };
}

function affectsWrapper(name: string): boolean {
  return /^(?:PATH|HOME|BASH_ENV|GCONV_PATH|(?:LD|DYLD|DOCKER|PODMAN|CONTAINERS?|XDG)_.*|.*[*=].*)$/i.test(
    name,
  );
}
