import { type JsonObject, nameOf } from '../../../json/values.js';
import { diffSurfaces, type Level, worstLevel } from '../../../scoring/diff/index.js';
import { digestJson } from '../../../scoring/digest.js';
import { changesMeaning, type LockedServer, type ToolMismatch, toolMismatches } from '../../gate/index.js';
import type { ProxyRules } from '../settings.js';
import { profilesByName, type ToolProfile } from './tool-profile.js';

/** How one list of the server's differs from the lock file. */
export interface ListComparison {
  readonly mismatches: ReadonlyMap<string, ToolMismatch>;
  /** The live definitions of the tools that differ. */
  readonly live: ReadonlyMap<string, ToolProfile>;
  /** Locked tools that the server lists only to a more capable client than this agent. */
  readonly notOffered: ReadonlySet<string>;
}

export interface Drift {
  readonly subject: 'tool' | 'prompt' | 'instructions';
  readonly name: string | null;
  readonly kind: ToolMismatch['kind'];
  readonly level: Level;
}

/** A locked server as all sessions use it: classified once, and compared once with each new list. */
export class LockedView {
  readonly tools: ReadonlyMap<string, ToolProfile>;
  readonly #server: LockedServer;
  readonly #overrides: ProxyRules['overrides'];
  #last: { readonly digest: string; readonly comparison: ListComparison } | undefined;

  constructor(server: LockedServer, overrides: ProxyRules['overrides']) {
    this.#overrides = overrides;
    this.#server = server;
    this.tools = profilesByName(definitionsOf(server.tools), overrides);
  }

  /** `undefined` when they were not locked. */
  get prompts(): unknown[] | undefined {
    return this.#server.prompts ? definitionsOf(this.#server.prompts) : undefined;
  }

  get instructions(): string | undefined {
    return this.#server.instructions?.text;
  }

  compare(liveTools: readonly unknown[]): ListComparison {
    const digest = digestJson(liveTools);
    if (this.#last?.digest === digest) return this.#last.comparison;
    const liveNames = new Set(liveTools.map(nameOf));
    const notOffered = new Set(this.#server.capableOnlyTools?.filter((name) => !liveNames.has(name)));
    const mismatches = new Map(
      toolMismatches(this.#server.tools, liveTools, this.#overrides)
        .filter((each) => changesMeaning(each) && !notOffered.has(each.tool))
        .map((each) => [each.tool, each]),
    );
    const comparison = {
      mismatches,
      notOffered,
      live: profilesByName(
        liveTools.filter((tool) => mismatches.has(nameOf(tool))),
        this.#overrides,
      ),
    };
    this.#last = { digest, comparison };
    return comparison;
  }

  promptDrift(livePrompts: readonly unknown[]): Drift[] {
    const locked = this.prompts ?? [];
    const { changes } = diffSurfaces(this.#side({ prompts: locked }), this.#side({ prompts: livePrompts }));
    const [before, after] = [new Set(locked.map(nameOf)), new Set(livePrompts.map(nameOf))];
    return [...new Set(changes.map(({ tool }) => tool))].map((name) => ({
      subject: 'prompt',
      name,
      kind: kindOf(before.has(name), after.has(name)),
      level: worstLevel(changes.filter(({ tool }) => tool === name)),
    }));
  }

  instructionDrift({ instructions }: JsonObject): Drift | undefined {
    const [before, after] = [this.instructions ?? '', typeof instructions === 'string' ? instructions : ''];
    // A saved tool list says nothing of instructions, so there is nothing for them to have drifted from.
    if (before.trim() === after.trim() || (before === '' && this.#server.launch === null)) return undefined;
    const { changes } = diffSurfaces(
      this.#side({ instructions: before }),
      this.#side({ instructions: after }),
    );
    const level = worstLevel([{ level: 'cosmetic' }, ...changes]);
    return { subject: 'instructions', name: null, kind: kindOf(before !== '', after !== ''), level };
  }

  #side(part: { prompts?: readonly unknown[]; instructions?: string }) {
    return { tools: definitionsOf(this.#server.tools), prompts: null, instructions: null, ...part };
  }
}

/** The locked items in the order of the live list, which the lock file does not keep. Withdrawn ones come last. */
export function inLiveOrder<Item>(locked: readonly Item[], live: readonly unknown[]): Item[] {
  const places = new Map(live.map((item, index) => [nameOf(item), index]));
  const placeOf = (item: Item) => places.get(nameOf(item)) ?? live.length;
  return locked.toSorted((one, other) => placeOf(one) - placeOf(other));
}

function definitionsOf(items: readonly { readonly definition?: unknown }[]): unknown[] {
  return items.map(({ definition }) => definition);
}

function kindOf(wasLocked: boolean, isLive: boolean): Drift['kind'] {
  if (!wasLocked) return 'added';
  return isLive ? 'definition_changed' : 'withdrawn';
}
