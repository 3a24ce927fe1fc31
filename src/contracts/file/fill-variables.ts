import { valueAt } from '../../../json/values.js';
import { messageOf } from '../../common/errors.js';
import type { FileMistake } from '../../common/files/file-mistakes.js';
import type { JsonPath } from '../../common/files/line-finder.js';
import { expandVariables } from '../../credentials/index.js';
import type { Environment } from '../../net/index.js';
import { mapStrings } from '../values/map-strings.js';

const OPENING = '${';
const ESCAPED_OPENING = `$${OPENING}`;

export interface Filled {
  readonly value: unknown;
  /** The variables that the file uses. Some are secrets. */
  readonly used: Readonly<Record<string, string>>;
  readonly mistakes: readonly FileMistake[];
}

export function escapeVariables(text: string): string {
  return text.split(OPENING).join(ESCAPED_OPENING);
}

/** Fills in environment variables in every string. A skipped contract needs none of its own to be set. */
export function fillVariables(raw: unknown, env: Environment): Filled {
  const used: Record<string, string> = {};
  const mistakes: FileMistake[] = [];
  const isSkipped = ([section, index]: JsonPath) =>
    section === 'contracts' && valueAt(raw, `/contracts/${index}/skip`) !== undefined;
  const value = mapStrings(raw, (text, path) => {
    if (!text.includes(OPENING) || isSkipped(path)) return text;
    for (const [, name = ''] of text.matchAll(/\$\{(?:env:)?(\w+)/g)) {
      if (typeof env[name] === 'string') used[name] = env[name];
    }
    try {
      return text
        .split(ESCAPED_OPENING)
        .map((piece) => expandVariables(piece, env))
        .join(OPENING);
    } catch (error) {
      mistakes.push({ path, problem: messageOf(error) });
      return text;
    }
  });
  return { value, used, mistakes };
}
