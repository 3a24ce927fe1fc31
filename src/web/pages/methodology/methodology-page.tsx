import { NOT_PROBED_WORDS, STATUS_WORDS } from '../../../common/text/status-words.js';
import { figure, listed } from '../../../common/text/wording.js';
import { getStats, type Stats } from '../../../store/queries/index.js';
import { STALE_SCORE_DAYS } from '../../../store/reports/staleness.js';
import type { Store } from '../../../store/store.js';
import type { SiteOptions } from '../../app-options.js';
import type { SitePage } from '../layout.js';
import { DIMENSION_COMPONENTS, REGISTRY } from '../method.js';
import { Funnel } from '../parts/bars.js';
import { ComponentLink } from '../parts/component-link.js';
import { Dispute } from '../parts/dispute.js';
import { SeverityTag, StatusMark } from '../parts/marks.js';
import { Sections } from '../parts/sections.js';
import { Facts, Table } from '../parts/table.js';
import { Prose, Time } from '../parts/text.js';
import { Accuracy } from './accuracy.js';
import { Agreement } from './agreement.js';
import { ComponentList } from './components.js';
import { Formula } from './formula.js';
import { PackageOutcomes, Packages } from './packages.js';
import { Rubric } from './rubric.js';

export async function methodologyPage(store: Store, { now, contact }: SiteOptions): Promise<SitePage> {
  const stats = await getStats(store, now());
  const sections = [
    { id: 'formula', title: 'The score', body: <Formula /> },
    { id: 'agreement', title: 'Agreement with ratings', body: <Agreement /> },
    { id: 'funnel', title: 'From listing to score', body: <Coverage stats={stats} /> },
    { id: 'packages', title: 'Packages', body: <Packages /> },
    { id: 'components', title: 'Components', count: REGISTRY.components.length, body: <ComponentList /> },
    { id: 'findings', title: 'Findings', count: REGISTRY.findings.length, body: <Findings stats={stats} /> },
    { id: 'rubric', title: 'What the labels mean', body: <Rubric /> },
    { id: 'accuracy', title: 'How often labels are right', body: <Accuracy /> },
    { id: 'limits', title: "What we can't see", body: <Limits /> },
    { id: 'versions', title: 'Versions', body: <Versions /> },
    { id: 'dispute', title: 'Dispute or opt out', body: <Dispute contact={contact} /> },
  ];
  const description = 'How we probe an MCP server, label its tools and score it.';
  const body = (
    <>
      <div class="lead">
        <h1>Methodology</h1>
        <p>
          {description} This page is generated from <a href="/v1/components">the definitions that run</a>,
          method {REGISTRY.method}. A report follows from what we observed and nothing else, so anyone can
          recompute it with <code>assay replay</code>.
        </p>
      </div>
      <Sections sections={sections} />
    </>
  );
  return { title: 'Methodology', description, path: '/methodology', body };
}

function Coverage({ stats: { funnel, statuses, notProbed, lastRun, packages } }: { stats: Stats }) {
  return (
    <>
      <p>
        The servers that are listed now. Each step counts those that got through the one before.{' '}
        {lastRun && (
          <>
            The last run ended <Time at={lastRun.finishedAt} />. It gave a failed server a second try in{' '}
            {figure(lastRun.secondTries.tried)} cases, which overturned{' '}
            {figure(lastRun.secondTries.overturned)}.
          </>
        )}
      </p>
      <Funnel funnel={funnel} />
      <h3>Statuses</h3>
      <Table
        stack
        numbers={[3]}
        head={['Status', 'Meaning', 'Scored', 'Servers']}
        rows={REGISTRY.statuses.map(({ id, scored }) => [
          <StatusMark status={id} />,
          STATUS_WORDS[id].meaning,
          scored ? 'yes' : 'no',
          figure(statuses[id]),
        ])}
      />
      <p>
        Our own outage or fault moves no score, and nor does throttling: the last report stays, marked stale.
        A stale score is withdrawn after {STALE_SCORE_DAYS} days.
      </p>
      <h3>Why a server is not probed</h3>
      <Table
        numbers={[2]}
        head={['Reason', 'Meaning', 'Servers']}
        rows={Object.entries(NOT_PROBED_WORDS).map(([id, { label, meaning }]) => [
          label,
          meaning,
          figure(notProbed[id] ?? 0),
        ])}
      />
      <PackageOutcomes packages={packages} />
      <h3>What we read</h3>
      <p>Besides a server's listing and its history: {listed(REGISTRY.probes.map(({ title }) => title))}.</p>
    </>
  );
}

function Findings({ stats }: { stats: Stats }) {
  const rows = REGISTRY.findings.map(({ code, severity, means }) => {
    const count = stats.findings[code];
    return [
      <code id={`finding-${code}`}>{code}</code>,
      <SeverityTag severity={severity} />,
      <Prose text={means} />,
      count ? <a href={`/?finding=${code}`}>{figure(count)}</a> : figure(0),
    ];
  });
  return (
    <>
      <p>A finding points at something to know or to mend. It takes no points itself.</p>
      <Table stack numbers={[3]} head={['Code', 'Severity', 'Meaning', 'Servers']} rows={rows} />
    </>
  );
}

function Limits() {
  return (
    <>
      <ul>
        <li>What a tool really does, or returns. We read its definition and never call it.</li>
        <li>Anything behind a sign-in, unless the report says that we signed in. We register no client.</li>
        <li>What a package does after start-up, or with a network. We read no source code.</li>
        <li>What a server shows to other clients. We name ourselves, so it can tell us apart.</li>
        <li>What happens between our runs, or to the data that you send.</li>
        <li>
          Poisoning in words that our rules do not know. No label means that no rule matched, and no more.
        </li>
      </ul>
      <h3>Blind spots of single dimensions</h3>
      <Table
        head={['Dimension', 'Blind spot']}
        rows={DIMENSION_COMPONENTS.flatMap(({ id, blindSpot }) =>
          blindSpot ? [[<ComponentLink id={id} />, <Prose text={blindSpot} />]] : [],
        )}
      />
    </>
  );
}

function Versions() {
  return (
    <>
      <p>
        Every report names its method. A change to a rule, a weight or the classifier makes a new version, and
        a report that changes with it is listed under <a href="/corrections">corrections</a>.
      </p>
      <Table
        head={['Version', 'State', 'Summary']}
        rows={REGISTRY.versions.map(({ version, released, summary }) => [
          version,
          released ? 'released' : 'may still change',
          summary,
        ])}
      />
      <Facts
        facts={{
          Fingerprint: REGISTRY.fingerprint && <code>{REGISTRY.fingerprint}</code>,
          Build: <a href="/v1/build">/v1/build</a>,
        }}
      />
    </>
  );
}
