import { EFFECT } from '../lexicons/effect.js';
import { GRAMMAR } from '../lexicons/grammar.js';
import { type Action, does } from '../reading/actions.js';
import type { ParsedTool } from '../reading/parsed-tool.js';

export type Meaning = 'read' | 'produce' | 'write' | 'destructive';

/** What an action does, once its object is taken into account. */
export function meaningOf(action: Action, tool: ParsedTool): Meaning {
  if (action.kind === 'light') return isInquiry(action) ? 'read' : 'write';
  if (action.kind === 'destructive' && blanksField(action, tool)) return 'write';
  if (action.kind !== 'write') return action.kind;
  if (action.verb.is(EFFECT.sums) && isArithmetic(tool)) return 'read';
  const isPassing = action.source !== 'name' && does(action, EFFECT.incidental);
  return isPassing && action.object.has(EFFECT.passingResults) ? 'produce' : 'write';
}

export function changes(action: Action, tool: ParsedTool): boolean {
  const meaning = meaningOf(action, tool);
  return meaning === 'write' || meaning === 'destructive';
}

/** A verb that a tool may also use of the steps by which it reads. */
export function isWeak(action: Action): boolean {
  return action.kind === 'light' || (action.source !== 'name' && does(action, EFFECT.incidental));
}

/** "Sets or removes the due date": a field is emptied, and nothing ends. */
function blanksField(action: Action, tool: ParsedTool): boolean {
  if (action.source === 'name' || action.source === 'choice' || !does(action, EFFECT.blanks)) return false;
  const [first] = tool.lead;
  const sets = (other: Action) => does(other, EFFECT.setting);
  return first !== undefined && sets(first) && tool.named.every(sets) && !tool.name.has(EFFECT.manages);
}

/** "Runs a search", "runs the plugin to list processes". */
function isInquiry(action: Action): boolean {
  const { object, context } = action;
  const firstNoun = object.slice(object.from, object.find(GRAMMAR.conjunctions)?.from);
  if (object.has(EFFECT.operations) && object.has(EFFECT.changeWords)) return false;
  if (firstNoun.has(EFFECT.inquiries) || object.endsWith(EFFECT.inquiries)) return true;
  if (context.hasAt(EFFECT.inOrderToRead, object.to)) return true;
  return does(action, EFFECT.leaningToRead) && context.wordAt(object.to)?.text !== 'into';
}

function isArithmetic({ inputs, name, lead }: ParsedTool): boolean {
  const isNumeric = inputs.length > 0 && inputs.every((input) => input.kind === 'number');
  return (isNumeric && name.length === 1) || lead[0]?.object.has(EFFECT.arithmetic) === true;
}
