import { statusWords } from '../../../common/text/status-words.js';
import {
  getDeclaredDefinitions,
  getHistory,
  getLastSeenReport,
  getReport,
  getToolDefinitions,
  listCorrections,
  listEvents,
} from '../../../store/queries/index.js';
import type { Store } from '../../../store/store.js';
import { unknownServer } from '../../api/responses.js';
import type { SiteOptions } from '../../app-options.js';
import { serverApiPath } from '../../paths.js';
import type { SitePage } from '../layout.js';
import { Dispute } from '../parts/dispute.js';
import { Sections } from '../parts/sections.js';
import { Answer } from './answer.js';
import { comparisonsSection } from './comparisons.js';
import { DecisionNotice } from './decision-notice.js';
import { declaredSection } from './declared.js';
import { dimensionsSection } from './dimensions.js';
import { findingsSection, fixesSection } from './fixes.js';
import { historySection } from './history.js';
import { lastSeenSections } from './last-seen.js';
import { listingSection } from './listing.js';
import { packagesSection } from './packages.js';
import { reuseSection } from './reuse.js';
import { toolsSection } from './tools.js';
import { unseenSection } from './unseen.js';
import { WithdrawalNotice } from './withdrawal-notice.js';

const RUNS_SHOWN = 60;

interface ServerPageRequest {
  readonly name: string;
  /** Which page of a long tool list. */
  readonly tools?: string;
  readonly origin: string;
}

export async function serverPage(
  store: Store,
  request: ServerPageRequest,
  site: SiteOptions,
): Promise<SitePage> {
  const { name, origin } = request;
  const now = site.now();
  const report = await getReport(store, name, now);
  if (!report) throw unknownServer(name);
  const [definitions, history, events, corrections, lastSeen] = await Promise.all([
    getToolDefinitions(store, report),
    getHistory(store, name, { limit: RUNS_SHOWN }),
    listEvents(store, { server: name }),
    listCorrections(store, { server: name }),
    getLastSeenReport(store, report),
  ]);

  const unseen = unseenSection(report, lastSeen?.report);
  const listing = listingSection(report);
  const packages = packagesSection(report);
  const packagesLead = unseen !== undefined || report.basis === 'package';
  const sections = [
    // The packages and the listing are all that is known of a server whose tools we did not see.
    unseen,
    ...lastSeenSections(lastSeen, Number(request.tools)),
    declaredSection(report, await getDeclaredDefinitions(store, report), Number(request.tools)),
    packagesLead ? packages : undefined,
    unseen && listing,
    fixesSection(report),
    findingsSection(report),
    toolsSection(report, definitions, Number(request.tools)),
    packagesLead ? undefined : packages,
    comparisonsSection(report),
    dimensionsSection(report),
    historySection(report, { history, events, corrections }),
    unseen ? undefined : listing,
    reuseSection(report, origin),
    { id: 'dispute', title: 'Dispute or opt out', body: <Dispute contact={site.contact} /> },
  ];
  return {
    title: name,
    description: `${name}: ${statusWords(report.status, report.reason).label}. What we observed, with the evidence.`,
    noIndex: report.reason === 'opted_out',
    feed: serverApiPath(name, 'feed.atom'),
    body: (
      <>
        <WithdrawalNotice report={report} events={events.items} corrections={corrections.items} now={now} />
        <Answer report={report} lastSeen={lastSeen?.report} now={now} />
        <DecisionNotice name={name} decisions={site.registryDecisions} />
        <Sections sections={sections} />
      </>
    ),
  };
}
