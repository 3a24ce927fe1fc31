import { EFFECT } from '../lexicons/effect.js';
import { GRAMMAR } from '../lexicons/grammar.js';
import { isAlsoNoun, verbAt } from '../reading/actions.js';
import type { ParsedTool } from '../reading/parsed-tool.js';
import { chanceOfReading } from './second-opinion.js';

/** What the second opinion must reach, where the name and the description each have a verb of reading. */
const WHEN_BOTH_SAY_SO = 0.5;
const OTHERWISE = 0.75;

/** Whether a tool in which no change was found has enough evidence that it only reads. */
export function isShownToRead(tool: ParsedTool): boolean {
  if (hintsAtChange(tool)) return false;
  const [lead] = tool.lead;
  const bothSaySo = lead?.kind === 'read' && tool.named.some(({ kind }) => kind === 'read');
  // The model has seen little outside English, so there it only has to lean towards a read.
  const isForeign = lead?.kind === 'read' && lead.verb.mentions().every(({ language }) => language !== 'en');
  return chanceOfReading(tool) >= (bothSaySo || isForeign ? WHEN_BOTH_SAY_SO : OTHERWISE);
}

/** "Checks for it and creates it if needed": a second verb, too doubtful to make the tool a write. */
function hintsAtChange({
  name,
  description: {
    statements: [opening],
  },
}: ParsedTool): boolean {
  if (name.has(EFFECT.mayKeep) || opening?.has(EFFECT.intoFile)) return true;
  return (opening?.findAll(GRAMMAR.conjunctions) ?? []).some(({ to }) => {
    const verb = opening && verbAt(opening, to);
    if (!verb || verb.denied || opening.wordAt(to)?.form === 'participle') return false;
    const isChange = verb.terms.verb === 'write' || verb.terms.verb === 'destructive';
    return isChange && !isAlsoNoun(opening, verb) && !opening.hasAt(EFFECT.incidental, to);
  });
}
