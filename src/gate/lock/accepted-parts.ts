import { nameOf } from '../../../json/values.js';
import { InputError } from '../../common/errors.js';
import type { Offer } from '../look-at.js';
import type { Pair } from '../pairing.js';

const PROMPT = 'prompt:';

/** The servers that `--accept` names, each with the parts named; `null` stands for the whole server. */
export function acceptedParts(wanted: readonly string[], pairs: readonly Pair[]): Map<Pair, string[] | null> {
  const accepted = new Map<Pair, string[] | null>();
  // Names of both servers and tools may hold a slash, so the longest server name that fits is taken.
  const longestFirst = pairs.toSorted((a, b) => b.name.length - a.name.length);
  for (const text of wanted) {
    const pair = longestFirst.find(({ name }) => text === name || text.startsWith(`${name}/`));
    if (!pair) {
      const names = pairs.map(({ name }) => name).join(', ') || 'none';
      throw new InputError(`--accept "${text}" names no server; the servers are: ${names}`);
    }
    const earlier = accepted.get(pair);
    const isWhole = text === pair.name || earlier === null;
    accepted.set(pair, isWhole ? null : [...(earlier ?? []), text.slice(pair.name.length + 1)]);
  }
  return accepted;
}

/** The locked offer with one part taken from the live one: a tool, `prompt:NAME` or `instructions`. */
export function withPart(locked: Offer, live: Offer, part: string, server: string): Offer {
  const has = (name: string, ...lists: (readonly unknown[])[]) =>
    lists.flat().some((item) => nameOf(item) === name);
  const swap = (name: string, before: readonly unknown[], after: readonly unknown[]) => [
    ...before.filter((item) => nameOf(item) !== name),
    ...after.filter((item) => nameOf(item) === name),
  ];
  if (has(part, locked.tools, live.tools)) return { ...locked, tools: swap(part, locked.tools, live.tools) };
  if (part === 'instructions') return { ...locked, instructions: live.instructions };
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
