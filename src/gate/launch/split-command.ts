import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { hasOpenQuote, splitWords } from '../../common/text/split-words.js';
import type { Launch } from './launch.js';

const NEEDS_SHELL = /\$\(|[`|&<>;]|^\w+=/;
const STARTS_WITH_PATH = /^[^\s"']*[/\\$]/;

/**
 * Takes apart a whole command line that was written in `command`. A path may hold spaces, so a line that
 * starts with one is split only where its first word ends in a program's name or an option follows it.
 */
export function splitCommand(launch: Launch, folder: string): Launch {
  if (launch.kind !== 'stdio' || !/\s/.test(launch.command)) return launch;
  const line = launch.command;
  if (NEEDS_SHELL.test(line) || hasOpenQuote(line) || existsSync(resolve(folder, launch.cwd ?? '.', line)))
    return launch;
  const [command = '', ...words] = splitWords(line);
  const endsProgram = /[/\\]bin[/\\][^/\\]+$|\.(?:exe|cmd)$/i.test(command) || /^--?\w/.test(words[0] ?? '');
  if (command === '' || (STARTS_WITH_PATH.test(line) && !endsProgram)) return launch;
  return { ...launch, command, args: [...words, ...launch.args] };
}
