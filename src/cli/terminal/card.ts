import type { CardCheck } from '../../card/index.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { quoted } from '../../common/text/wording.js';
import type { Style } from '../context.js';
import { renderChanges } from './changes.js';
import { INDENT } from './layout.js';

/** Where to serve a card. A command has no address, so the places are then given in general. */
export function publishingAdvice(publishAt: readonly string[]): string {
  const places =
    publishAt.length > 0
      ? publishAt.map((place) => visibleLine(place))
      : ['<your MCP URL>/server-card', '<its origin>/.well-known/mcp/server-card.json'];
  return `Publish it as JSON, with no sign-in, at\n${INDENT}${places.join(`\nor at\n${INDENT}`)}`;
}

/** `file` names the card when it was not the published one. */
export function renderCardCheck(check: CardCheck, file: string | undefined, style: Style): string {
  const { status, url, identity, changes, publishAt } = check;
  const card =
    file === undefined ? `The card at ${visibleLine(url ?? '')}` : `The card in ${visibleLine(file)}`;
  const remedy = 'Run this command without --check to make';
  switch (status) {
    case 'up_to_date':
      return `${card} is up to date.`;
    case 'absent':
      return `No card of this server can be read without signing in. ${remedy} one.\n${publishingAdvice(publishAt)}`;
    case 'lists_no_tools':
      return `${card} lists no tools. ${remedy} one that does.`;
    case 'out_of_date':
      return [
        identity
          .map((one) => `The ${one.field} is ${quoted(one.card)} on the card, and ${quoted(one.live)} live.`)
          .join('\n'),
        changes.length > 0 && 'Below, "before" is the card and "after" is the live server.',
        renderChanges(changes, style),
        `${card} is ${style.colors.red('out of date')}. ${remedy} a new one.`,
      ]
        .filter(Boolean)
        .join('\n\n');
  }
}
