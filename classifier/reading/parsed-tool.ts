import { isObject, type JsonObject, nameOf, textOf } from '../../json/values.js';
import { EFFECT } from '../lexicons/effect.js';
import type { Terms } from '../lexicons/terms.js';
import { SchemaWalker } from '../schema-walker.js';
import type { Action } from './actions.js';
import { type Description, readDescription } from './description.js';
import { readInputs, type ToolInput } from './inputs.js';
import { nameActions, readName } from './name.js';
import { actionsOf } from './sentence-actions.js';
import { findIn, firstOf, listedWords, Span } from './span.js';

/** Where servers and cards put a tool's parameters, the protocol's own key first. */
const SCHEMA_KEYS = ['inputSchema', 'input_schema', 'parameters'];

/** A tool definition as the rules see it. Annotations are left out, for they are claims and not evidence. */
export class ParsedTool {
  readonly name: Span;
  readonly description: Description;
  readonly inputs: readonly ToolInput[];
  /** False when the definition does not say what it takes, which differs from taking nothing. */
  readonly hasSchema: boolean;
  /** False when the schema is too deep or too wide to walk to its end. */
  readonly hasAllInputs: boolean;
  readonly named: readonly Action[];
  /** The actions of the first statement that has any. */
  readonly lead: readonly Action[];
  readonly later: readonly Action[];
  /** Those of the name and the lead together. */
  readonly actions: readonly Action[];
  /** What an `action`-like parameter offers. */
  readonly choices: readonly Action[];

  constructor(tool: JsonObject) {
    const textKey = textOf(tool.description) ? 'description' : 'title';
    const schemaKey = SCHEMA_KEYS.find((key) => isObject(tool[key])) ?? 'inputSchema';
    this.description = readDescription(textOf(tool[textKey]) ?? '', `/${textKey}`, nameOf(tool));
    // Names are mostly English whatever the description is in, so only English carries over.
    const isEnglish = this.description.sentences[0]?.passage.language === 'en';
    this.name = new Span(readName(nameOf(tool), isEnglish ? 'en' : undefined), '/name');
    this.hasSchema = isObject(tool[schemaKey]);
    const walker = new SchemaWalker(tool[schemaKey], `/${schemaKey}`);
    const parameters = walker.parameters();
    this.hasAllInputs = !walker.truncated;
    this.inputs = readInputs(walker, parameters, this.description.documented);
    [this.lead, this.later] = describedActions(this.description);
    this.named = nameActions(this.name, 'name', this.lead[0]);
    this.actions = [...this.named, ...this.lead];
    this.choices = offeredActions(this.inputs);
  }

  /** The first of the terms in what the description says of this tool. */
  says(...lists: Terms[]): Span | undefined {
    const { statements, purposes } = this.description;
    for (const terms of lists) {
      const found = findIn(statements, terms) ?? findIn(purposes, terms);
      if (found) return found;
    }
    return undefined;
  }

  /** The first of the terms that the description denies. */
  denies(terms: Terms): Span | undefined {
    return firstOf(this.description.sentences, (sentence) => sentence.findDenied(terms));
  }

  /** The first of the terms in the name or the statements. */
  mentions(...lists: Terms[]): Span | undefined {
    return this.name.find(...lists) ?? this.says(...lists);
  }

  /** The first parameter whose name ends in one of the terms. */
  input(terms: Terms): ToolInput | undefined {
    return this.inputs.find((input) => input.name.endsWith(terms));
  }

  /** Whether the terms turn up anywhere: context for a match, never a match in itself. */
  concerns(...lists: Terms[]): boolean {
    return lists.some(
      (terms) =>
        this.name.has(terms) ||
        findIn(this.description.sentences, terms) ||
        this.inputs.some((input) => input.find(terms)),
    );
  }
}

function describedActions({ statements, purposes }: Description): [Action[], Action[]] {
  let lead: Action[] = [];
  const later: Action[] = [];
  for (const statement of statements) {
    if (lead.length === 0) lead = actionsOf(statement, 'lead');
    else later.push(...actionsOf(statement, 'statement'));
  }
  if (lead.length === 0 && purposes[0]) lead = actionsOf(purposes[0], 'lead');
  return [lead, later];
}

function offeredActions(inputs: readonly ToolInput[]): Action[] {
  // Through `$ref`, thousands of parameters can share one long enum.
  const [seenPlain, seenOther] = [new Set<object>(), new Set<object>()];
  return inputs.flatMap((input) => {
    if (!input.name.is(EFFECT.actionParameters)) return [];
    const isPlain = input.name.is(EFFECT.plainActionParameters);
    const choices =
      input.kind === 'text' && isPlain
        ? listedWords(input.description)
        : input.choices(isPlain ? seenPlain : seenOther);
    const actions = choices.flatMap((choice) => nameActions(choice, 'choice'));
    // A `method` of cash, cheque or wire is a list of nouns.
    return isPlain || actions.some(({ doubtful }) => !doubtful) ? actions : [];
  });
}
