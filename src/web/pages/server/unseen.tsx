import type { Report, Status } from '../../../../scoring/report.js';
import { statusSentence } from '../../../common/text/report-words.js';
import type { Section } from '../parts/sections.js';
import { Snippet } from '../parts/text.js';
import { remoteCheckCommand } from './check-command.js';

const WHY: Readonly<Partial<Record<Status, string>>> = {
  live: 'It completed the handshake, but we could not read its tool list.',
  auth_required: 'It asks for credentials or payment, and we never send either.',
};

/** For a server whose tools we did not see: what that leaves open, and how the reader can look. */
export function unseenSection(report: Report): Section | undefined {
  if (report.tools !== null || report.status === 'empty') return undefined;
  const remote = remoteCheckCommand(report);
  const hasPackages = Boolean(report.listing?.packages.length);
  const body = (
    <>
      <p>
        {WHY[report.status] ?? statusSentence(report)} So we have not seen its tools: what they can do, how
        they are described, or whether their text matches a poisoning rule. That is evidence neither for it
        nor against it.
      </p>
      <h3>Look for yourself</h3>
      {remote && (
        <>
          <p>This calls no real tool, and what it finds stays with you. Fill in any blanks first.</p>
          <Snippet text={remote} />
        </>
      )}
      {hasPackages && (
        <p>
          <a href="#packages">Packages</a> has the command that checks a package in a sandbox.
        </p>
      )}
      {!remote && !hasPackages && (
        <>
          <p>With its address:</p>
          <Snippet text="assay check URL" />
        </>
      )}
    </>
  );
  return { id: 'unseen', title: "What we couldn't see", body };
}
