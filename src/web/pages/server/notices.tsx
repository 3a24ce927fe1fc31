import type { Child } from 'hono/jsx';
import type { Report } from '../../../../scoring/report.js';
import { isDead } from '../../../../scoring/status.js';
import { capSentence, signInSentence, staleSentence } from '../../../common/text/report-words.js';
import { STALE_SCORE_DAYS } from '../../../store/reports/staleness.js';
import { Theirs, Time } from '../parts/text.js';

export function hasFinding({ findings }: Report, wanted: string): boolean {
  return findings.some(({ code }) => code === wanted);
}

/** What a reader must know before the figures. */
export function Notices({ report }: { report: Report }) {
  const { status, stale, score, delistedAt, listing, caps } = report;
  const isScoreShown = score !== null && !isDead(status);
  return (
    <>
      {hasFinding(report, 'known_malware') && (
        <Notice lead="A package of it matches a record of malware." tone="red">
          <a href="#findings">Read the record</a> before you install it.
        </Notice>
      )}
      {stale && (
        <Notice lead="This is an earlier result.">
          {staleSentence(report)} We show such a score for {STALE_SCORE_DAYS} days, and then withdraw it.
        </Notice>
      )}
      {report.signedIn !== undefined && (
        <Notice lead={report.signedIn ? 'This is a signed-in report.' : 'Signing in failed.'}>
          {signInSentence(report)}
        </Notice>
      )}
      {delistedAt && (
        <Notice lead="It is no longer listed.">
          We found it gone from the registry on <Time at={delistedAt} />. We no longer check it, and this is
          our last report.
        </Notice>
      )}
      {listing?.status === 'deprecated' && (
        <Notice lead="Its registry marks it as deprecated.">
          <Theirs text={listing.statusMessage ?? ''} />
        </Notice>
      )}
      {hasFinding(report, 'capability_gained') && (
        <Notice lead="Its tools escalated lately.">
          <a href="#findings">See what changed</a> before you connect to it again.
        </Notice>
      )}
      {isScoreShown &&
        caps.map(({ id, limit }) => (
          <Notice lead={`The score is capped at ${limit}.`}>{capSentence(id)}</Notice>
        ))}
    </>
  );
}

function Notice({ lead, tone, children }: { lead: string; tone?: 'red'; children: Child }) {
  return (
    <p class={tone ? `notice ${tone}` : 'notice'}>
      <strong>{lead}</strong> {children}
    </p>
  );
}
