import { nameOf } from '../../../json/values.js';
import { wasReadPlainly } from '../../../scoring/drift/surface.js';
import { InputError } from '../../common/errors.js';
import type { MatchedServer } from '../match-servers.js';
import type { ServerDefinitions } from '../read-servers.js';

const PROMPT = 'prompt:';

/** The servers that `--accept` names, each with the parts named; `null` stands for the whole server. */
export function acceptedParts(
  wanted: readonly string[],
  matches: readonly MatchedServer[],
): Map<string, string[] | null> {
  const accepted = new Map<string, string[] | null>();
  // Names of both servers and tools may hold a slash, so the longest server name that fits is taken.
  const longestFirst = matches.toSorted((a, b) => b.name.length - a.name.length);
  for (const text of wanted) {
    const match = longestFirst.find(({ name }) => text === name || text.startsWith(`${name}/`));
    if (!match) {
      const names = matches.map(({ name }) => name).join(', ') || 'none';
      throw new InputError(`--accept "${text}" names no server; the servers are: ${names}`);
    }
    const earlier = accepted.get(match.name);
    const isWhole = text === match.name || earlier === null;
    accepted.set(match.name, isWhole ? null : [...(earlier ?? []), text.slice(match.name.length + 1)]);
  }
  return accepted;
}

/** The locked definitions with one part replaced by the live one: a tool, `prompt:NAME`, `instructions` or `package`. */
export function withPart(
  locked: ServerDefinitions,
  live: ServerDefinitions,
  part: string,
  server: string,
): ServerDefinitions {
  const has = (name: string, ...lists: (readonly unknown[])[]) =>
    lists.flat().some((item) => nameOf(item) === name);
  const swap = (name: string, before: readonly unknown[], after: readonly unknown[]) => [
    ...before.filter((item) => nameOf(item) !== name),
    ...after.filter((item) => nameOf(item) === name),
  ];
  // `verify` compares such a lock with what a client without capabilities is shown.
  const liveTools = wasReadPlainly(locked) ? (live.plainTools ?? live.tools) : live.tools;
  if (has(part, locked.tools, liveTools)) {
    const others = locked.capableOnlyTools?.filter((name) => name !== part) ?? [];
    const isCapableOnly = has(part, liveTools) && live.capableOnlyTools?.includes(part);
    const capableOnlyTools = isCapableOnly ? [...others, part] : others;
    return { ...locked, tools: swap(part, locked.tools, liveTools), capableOnlyTools };
  }
  if (has(part, live.tools))
    throw new InputError(
      `"${server}" was locked without the client capabilities that "${part}" needs, so accept the whole server`,
    );
  if (part === 'instructions') return { ...locked, instructions: live.instructions };
  if (part === 'package' && live.installed) return { ...locked, installed: live.installed };
  const prompt = part.slice(PROMPT.length);
  if (
    part.startsWith(PROMPT) &&
    locked.prompts &&
    live.prompts &&
    has(prompt, locked.prompts, live.prompts)
  ) {
    return { ...locked, prompts: swap(prompt, locked.prompts, live.prompts) };
  }
  throw new InputError(`"${server}" has no tool named "${part}", in the lock file or now`);
}
