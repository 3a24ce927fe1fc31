// What the terminal, the site and the MCP endpoint all say of the tools on a card.

import { definitionOf } from '../../../classifier/capabilities/index.js';
import type { Declared, Report } from '../../../scoring/report.js';
import { counted, figure, listed } from './wording.js';

export const DECLARED_TITLE = 'Declared, not observed';

export const DECLARED_CAVEAT =
  "This is the publisher's own word. It earns no score, passes no filter and does not set the server's risk.";

/** What the card's tools would let the server do. */
export function declaredSentence({ tools, omitted = 0, capabilities, risk }: Declared): string {
  const deeds = listed(capabilities.map((capability) => definitionOf(capability).summary));
  const poisoned = tools.filter((tool) => tool.poisoned).length;
  return [
    `Its own card lists ${counted(tools.length + omitted, 'tool')}.`,
    omitted > 0 && `We read the first ${figure(tools.length)}.`,
    `By the card's words, the risk is ${risk}${deeds && ` and they can ${deeds}`}.`,
    poisoned > 0 && `Text in ${counted(poisoned, 'tool')} matches our rules for poisoning.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Whether publishing a card would let us show tools that we cannot see. */
export function lacksDeclaration({ status, tools, declared, url }: Report): boolean {
  return status === 'auth_required' && tools === null && !declared && url !== null;
}
