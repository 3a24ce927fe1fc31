import type { EffectVerdict } from '../effect/judge-effect.js';
import type { Lexicon } from '../lexicons/terms.js';
import type { Match } from '../reading/match.js';
import type { ParsedTool } from '../reading/parsed-tool.js';

/** A label as the methodology page defines it. */
export interface RubricEntry {
  /** Completes "The call …". */
  readonly means: string;
  readonly examples: string;
  readonly notThis?: string;
}

/** All that the product knows of a capability. No field is optional, so a new capability must decide each. */
export interface CapabilityDefinition<Rule extends string = string> {
  readonly id: string;
  /** Completes "Its tools can …". */
  readonly summary: string;
  readonly rubric: RubricEntry;
  /** The least risk of a tool that has it. A `high` label is an accusation, and is never shown without its quote. */
  readonly risk: 'medium' | 'high';
  /** A tool that has it changes something, whatever its verbs say. */
  readonly impliesChange: boolean;
  /** A read that has it can be repeated at no cost, so the proxy may retry it. */
  readonly repeatable: boolean;
  /** The parts of a data leak that it supplies. */
  readonly exposure: {
    /** `by_subject` leaves it to the tool's name and description. */
    readonly privateData: 'always' | 'when_reading' | 'by_subject' | 'never';
    readonly untrustedContent: boolean;
    readonly wayOut: boolean;
  };
  /** The word lists that `find` searches for. */
  readonly lexicon: Lexicon;
  /** What each rule found, in words that complete "The tool …". */
  readonly rules: Readonly<Record<Rule, string>>;
  find(tool: ParsedTool, verdict: EffectVerdict): Match<Rule> | undefined;
}
