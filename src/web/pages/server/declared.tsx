import type { Report } from '../../../../scoring/report.js';
import {
  DECLARED_CAVEAT,
  DECLARED_TITLE,
  declaredSentence,
  lacksDeclaration,
} from '../../../common/text/declared-words.js';
import type { Section } from '../parts/sections.js';
import { OutsideLink, Snippet } from '../parts/text.js';
import { remoteCheckCommand } from './check-command.js';
import { ToolList } from './tools.js';

/** The tools on the card of a server whose own we did not see, or else how its publisher can put them there. */
export function declaredSection(
  report: Report,
  definitions: unknown[] | null,
  page: number,
): Section | undefined {
  const { declared, overrides } = report;
  if (!declared) return lacksDeclaration(report) ? publisherSection(report) : undefined;
  const body = (
    <>
      <p>
        {declaredSentence(declared)} The card is at <OutsideLink url={declared.url} />.
      </p>
      <p class="notice">{DECLARED_CAVEAT}</p>
      <ToolList {...{ tools: declared.tools, definitions, overrides, page }} anchor="declared" />
    </>
  );
  return { id: 'declared', title: DECLARED_TITLE, count: declared.tools.length, body };
}

function publisherSection(report: Report): Section {
  const command = remoteCheckCommand(report, 'card') ?? 'assay card URL';
  const body = (
    <>
      <p>
        You can show its tools here without giving anyone a key. Run this with a credential of your own, or
        after <code>assay login</code>. It prints a card that lists the tools and holds no credential.
      </p>
      <Snippet text={`${command} > server-card.json`} />
      <p>
        Serve that file, with no sign-in, at your MCP URL followed by <code>/server-card</code>. After our
        next run, this page shows the tools as declared, not observed. In CI, the same command with{' '}
        <code>--check</code> fails when the published card is out of date.
      </p>
    </>
  );
  return { id: 'publisher', title: 'If you publish this server', body };
}
