import { EFFECT } from '../lexicons/effect.js';
import { GRAMMAR } from '../lexicons/grammar.js';
import { type Action, isAlsoNoun, verbAt } from '../reading/actions.js';
import type { ParsedTool } from '../reading/parsed-tool.js';
import { chanceOfReading } from './second-opinion.js';

/** The least that the second opinion must give, by how plainly the definition says that the tool reads. */
const NEEDED = { foreign: 0.25, plain: 0.5, otherwise: 0.8 };

/** Whether a tool in which no change was found has enough evidence that it only reads. */
export function isShownToRead(tool: ParsedTool): boolean {
  if (hintsAtChange(tool)) return false;
  const [[lead], [named]] = [tool.lead, tool.named];
  // With a name alone the model would only misread its nouns: `list_delete_requests`.
  const opensWithRead = named
    ? named.kind === 'read' && named.verb.from === 0
    : tool.name.hasAt(EFFECT.questions, 0);
  if (opensWithRead && tool.description.sentences.length === 0) return true;
  // `order_history` has few words to go by, and its last one is plain.
  const onlyNamesInformation =
    !named && tool.description.sentences.length === 0 && tool.name.endsWith(EFFECT.information);
  return chanceOfReading(tool) >= NEEDED[onlyNamesInformation ? 'plain' : plainnessOf(lead, named)];
}

function plainnessOf(lead: Action | undefined, named: Action | undefined): keyof typeof NEEDED {
  if (lead?.kind !== 'read') return 'otherwise';
  // The model has seen little outside English.
  if (
    lead.verb.mentions().some(({ terms, language }) => terms.verb && language !== 'en') &&
    lead.context.passage.language !== 'en'
  )
    return 'foreign';
  return (named ? named.kind === 'read' : lead.thirdPerson) ? 'plain' : 'otherwise';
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
