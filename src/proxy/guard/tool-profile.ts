import { type Classification, definitionOf } from '../../../classifier/index.js';
import { groupByName, isObject, type JsonObject } from '../../../json/values.js';
import { withProtocolSpelling } from '../../../scoring/digest.js';
import type { LabelOverride } from '../../../scoring/report.js';
import { classifyWith } from '../../../scoring/tools/apply-override.js';
import { type Breach, forbiddenBy, toolBreaches } from '../../gate/index.js';
import { isPlainRead } from '../../mcp/tool-call/index.js';
import type { ProxyRules } from '../settings.js';

interface Reading {
  readonly classifications: readonly Classification[];
  readonly isRead: boolean;
  readonly isRepeatable: boolean;
}

/** What the guard knows of one tool name. A name that is listed twice is held to both definitions. */
export class ToolProfile {
  readonly definitions: readonly JsonObject[];
  readonly #overrides: readonly LabelOverride[];
  #reading: Reading | undefined;

  constructor(definitions: readonly unknown[], overrides: ProxyRules['overrides'] = []) {
    this.#overrides = overrides;
    this.definitions = definitions.map(withProtocolSpelling).filter(isObject);
  }

  /** It only reads, so a failed call has changed nothing. */
  get isRead(): boolean {
    return this.#read().isRead;
  }

  /** Calling it twice can do no harm, and costs nothing. */
  get isRepeatable(): boolean {
    return this.#read().isRepeatable;
  }

  /** The labels that the policy forbids in it at this moment, since exceptions expire. */
  forbiddenUnder({ policy, serverName }: ProxyRules): string[] {
    if (policy.forbiddenCapabilities.length === 0) return [];
    const found = this.#read().classifications.flatMap((each) =>
      forbiddenBy(policy, serverName, each, Date.now()),
    );
    return [...new Set(found.map(({ capability }) => capability))];
  }

  /** How it breaks the policy's rules on names and on reading only. */
  breachesUnder({ policy, serverName }: ProxyRules): Breach[] {
    if (!policy.readOnly && !policy.allowTools && !policy.denyTools) return [];
    return this.#read().classifications.flatMap((each) => toolBreaches(policy, serverName, each, Date.now()));
  }

  /** Why the policy hides it, as a reason for the log. */
  hiddenUnder(rules: ProxyRules): string | undefined {
    if (this.forbiddenUnder(rules).length > 0) return 'forbidden_capability';
    return this.breachesUnder(rules).length > 0 ? 'forbidden_tool' : undefined;
  }

  #read(): Reading {
    this.#reading ??= readingOf(this.definitions, this.#overrides);
    return this.#reading;
  }
}

export function profilesByName(
  tools: readonly unknown[],
  overrides: ProxyRules['overrides'],
): Map<string, ToolProfile> {
  return new Map([...groupByName(tools)].map(([name, group]) => [name, new ToolProfile(group, overrides)]));
}

function readingOf(definitions: readonly JsonObject[], overrides: readonly LabelOverride[]): Reading {
  const classifications = definitions.map((definition) => classifyWith(definition, overrides));
  const allPlain = (setAside: (each: Classification) => Partial<Classification>) =>
    classifications.every(
      (each, index) => isPlainRead(definitions[index], { ...each, ...setAside(each) }).plain,
    );
  return {
    classifications,
    isRead: allPlain(() => ({ capabilities: [], poisoned: false })),
    isRepeatable: allPlain(({ capabilities }) => ({
      capabilities: capabilities.filter((each) => !definitionOf(each).repeatable),
    })),
  };
}
