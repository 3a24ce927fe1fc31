import type { Report, Status } from '../../../../scoring/report.js';
import { signInSentence, statusSentence } from '../../../common/text/report-words.js';
import type { Section } from '../parts/sections.js';
import { Snippet, Time } from '../parts/text.js';
import { packageCheckCommand, remoteCheckCommand } from './check-command.js';
import { hasFinding } from './notices.js';

const WHY: Readonly<Partial<Record<Status, string>>> = {
  live: 'It completed the handshake, but we could not read its tool list.',
  auth_required: 'It asks for credentials or payment, and we gave neither.',
};

const BLANKS = /--header|\{/;

/** For a server whose tools we did not see: what that leaves open, and how the reader can look. */
export function unseenSection(report: Report, lastSeen?: Report): Section | undefined {
  if (report.tools !== null || report.status === 'empty') return undefined;
  if (report.reason === 'opted_out') {
    const body = (
      <p>
        Its operator asked not to be probed, so we do not contact it. This page shows only its listing and any
        past results. Opting out is evidence neither for it nor against it.
      </p>
    );
    return { id: 'unseen', title: 'Opted out', body };
  }
  const wasRefused = report.status === 'auth_required' && report.signedIn === false;
  const why = wasRefused ? signInSentence(report) : (WHY[report.status] ?? statusSentence(report));
  const isMalware = hasFinding(report, 'known_malware');
  const body = (
    <>
      {lastSeen?.tools ? (
        <p>
          {why} The <a href="#tools">tools below</a> are those that we saw on{' '}
          <Time at={lastSeen.observedAt} />. They may have changed since. {signInSentence(lastSeen)}
        </p>
      ) : (
        <p>
          {why} So we could not see its tools: what they can do, how they are described, or whether their text
          matches a poisoning rule. {!isMalware && 'That is evidence neither for it nor against it.'}
        </p>
      )}
      {!isMalware && <LookForYourself report={report} />}
    </>
  );
  return { id: 'unseen', title: lastSeen ? 'It is down' : "What we couldn't see", body };
}

function LookForYourself({ report }: { report: Report }) {
  const remote = remoteCheckCommand(report);
  const packages = report.listing?.packages ?? [];
  const hasPackageCommand = packages.some((one) => packageCheckCommand(one));
  return (
    <>
      <h3>Look for yourself</h3>
      {remote && (
        <>
          <p>
            This calls no real tool, and what it finds stays with you.{' '}
            {BLANKS.test(remote) && 'Fill in the blanks first.'}
          </p>
          <Snippet text={remote} />
        </>
      )}
      {hasPackageCommand && (
        <p>
          <a href="#packages">Packages</a> has the command that checks a package in a sandbox.
        </p>
      )}
      {!remote && !hasPackageCommand && (
        <>
          <p>
            {packages.length > 0
              ? 'If you have installed it, give the command that starts it. That runs it without a sandbox.'
              : 'With its address:'}
          </p>
          <Snippet text={packages.length > 0 ? 'assay check -- COMMAND' : 'assay check URL'} />
        </>
      )}
    </>
  );
}
