import type { Report, Status } from '../../../../scoring/report.js';
import { statusSentence } from '../../../common/text/report-words.js';
import type { Section } from '../parts/sections.js';
import { Snippet } from '../parts/text.js';
import { packageCheckCommand, remoteCheckCommand } from './check-command.js';

const MAX_PACKAGE_COMMANDS = 3;

const WHY: Readonly<Partial<Record<Status, string>>> = {
  live: 'It completed the handshake, but we could not read its tool list.',
  auth_required: 'It asks for credentials or payment, and we never send either.',
};

/** For a server whose tools we did not see: what that leaves open, and how the reader can look. */
export function unseenSection(report: Report): Section | undefined {
  if (report.tools !== null || report.status === 'empty') return undefined;
  const remote = remoteCheckCommand(report);
  const packages = (report.listing?.packages ?? []).flatMap((listed) => packageCheckCommand(listed) ?? []);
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
      {packages.length > 0 && (
        <p>
          This downloads the package and runs its code on your machine. Fill in each <code>VALUE</code>, and
          add any arguments that it needs.
        </p>
      )}
      {packages.slice(0, MAX_PACKAGE_COMMANDS).map((command) => (
        <Snippet text={command} />
      ))}
      {!remote && packages.length === 0 && (
        <>
          <p>With its address, or the command that starts it:</p>
          <Snippet text={'assay check URL\nassay check -- COMMAND'} />
        </>
      )}
    </>
  );
  return { id: 'unseen', title: "What we couldn't see", body };
}
