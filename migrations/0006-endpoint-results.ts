import { type Kysely, sql } from 'kysely';

// Lookups and the sub-registry answer for one remote or package, so each current row gets the result of each.
// The rows that are already stored take theirs from their report, in the format of method 1.0.0.

const ROWS_A_PAGE = 50;
const WORST_FIRST = ['high', 'medium', 'unknown', 'low'];
const UNSCORED = { score: null, ceiling: null, coverage: null, band: null };
const UNSEEN = { ...UNSCORED, status: 'not_probed', risk: 'unknown', capabilities: null, toolCount: null };

interface StoredRemote {
  url: string | null;
  status: string;
  reason?: string;
  toolCount: number | null;
}

interface StoredReport {
  url: string | null;
  risk: string;
  capabilities: string[] | null;
  caps: { id: string }[];
  findings: { code: string }[];
  tools: { risk: string; capabilities: string[] }[] | null;
  remotes: StoredRemote[];
  listing: {
    remotes: { type: string; url: string }[];
    packages: { registryType: string; identifier: string; version?: string; transport: string }[];
  } | null;
}

interface StoredFigures {
  score: number | null;
  ceiling: number | null;
  coverage: number | null;
  remotes: (number | null)[];
}

const verdictOf = (row: string) =>
  [
    ...['status', 'score', 'ceiling', 'coverage', 'band', 'risk', 'capabilities', 'findings'],
    ...['stale', 'delisted_at', 'tools_complete', 'listing_digest', 'endpoints'],
  ]
    .map((column) => `${row}.${column}`)
    .join(', ');

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`alter table current_reports add column endpoints jsonb not null default '[]'`.execute(db);
  await sql
    .raw(`create or replace function stamp_change() returns trigger language plpgsql as $$
    begin
      if tg_op = 'INSERT' then
        new.changed_at := coalesce(new.changed_at, now());
      elsif (${verdictOf('old')}) is distinct from (${verdictOf('new')})
          or old.observed_at < now() - interval '168 hours' then
        new.changed_at := now();
      else
        new.changed_at := old.changed_at;
      end if;
      return new;
    end $$`)
    .execute(db);

  const fresh = (json: string) =>
    sql`jsonb_to_recordset(${json}::text::jsonb)
      as fresh (server_id integer, run_id integer, endpoints jsonb, no_packages boolean)`;
  for await (const page of pagesOf(db, 'select server_id, run_id, revision from current_reports')) {
    await sql`update current_reports old
      set endpoints = fresh.endpoints, tools_complete = old.tools_complete and fresh.no_packages
      from ${fresh(page)} where old.server_id = fresh.server_id`.execute(db);
  }
  // The results of an unfinished run become current rows when it is resumed.
  const staged = 'select server_id, run_id, 0 as revision from staged_results where current_row is not null';
  for await (const page of pagesOf(db, staged)) {
    await sql`update staged_results old
      set current_row = (old.current_row::jsonb || jsonb_build_object('endpoints', fresh.endpoints,
        'tools_complete', (old.current_row->>'tools_complete')::boolean and fresh.no_packages))::json
      from ${fresh(page)} where (old.server_id, old.run_id) = (fresh.server_id, fresh.run_id)`.execute(db);
  }
}

/** Gives each page as JSON. The reports are parsed here, because PostgreSQL refuses the NUL that they may hold. */
async function* pagesOf(db: Kysely<unknown>, keys: string): AsyncGenerator<string> {
  type Row = { server_id: number; run_id: number; nightly: string; body: string };
  for (let last = { server_id: 0, run_id: 0 }; ; ) {
    const { rows } = await sql<Row>`select server_id, run_id, nightly, body
      from (select * from (${sql.raw(keys)}) as keys
        where (server_id, run_id) > (${last.server_id}, ${last.run_id})
        order by server_id, run_id limit ${ROWS_A_PAGE}) as page
      join reports using (server_id, run_id, revision) join blobs using (digest)
      order by server_id, run_id`.execute(db);
    if (rows.length === 0) return;
    last = rows.at(-1) ?? last;
    const page = rows.map(({ server_id, run_id, nightly, body }) => {
      const report: StoredReport = JSON.parse(body);
      const endpoints = endpointsOf(report, JSON.parse(nightly));
      return { server_id, run_id, endpoints, no_packages: !report.listing?.packages.length };
    });
    yield JSON.stringify(page, (_key, value) =>
      typeof value === 'string' ? value.toWellFormed().replaceAll('\0', '\uFFFD') : value,
    );
  }
}

function endpointsOf(report: StoredReport, figures: StoredFigures) {
  const remotes = (report.listing?.remotes ?? []).map(({ type, url }, index) => {
    const listed = { kind: 'remote', transport: type, url };
    const remote = report.remotes[index];
    if (remote?.url !== url) return { listed, ...UNSEEN, reason: 'skipped' };
    const { status, reason = null, toolCount } = remote;
    const score = figures.remotes[index] ?? null;
    const isScored = url === report.url && score === figures.score;
    const { ceiling, coverage } = isScored ? figures : UNSCORED;
    const band = score === null || status === 'auth_required' ? null : bandOf(score);
    const reach = reachOf(remote, isScored, report);
    return { listed, status, reason, score, ceiling, coverage, band, toolCount, ...reach };
  });
  const packages = (report.listing?.packages ?? []).map(
    ({ registryType, identifier, version, transport }) => ({
      listed: { kind: 'package', transport, type: registryType, identifier, version: version ?? null },
      ...UNSEEN,
      reason: 'package_only',
    }),
  );
  return [...remotes, ...packages];
}

function bandOf(score: number): string {
  if (score >= 80) return 'strong';
  return score >= 50 ? 'mixed' : 'weak';
}

/** The report has the scored remote's tools, and says when another's differ. What it can't tell is unknown. */
function reachOf(remote: StoredRemote, isScored: boolean, report: StoredReport) {
  const unknown = { risk: 'unknown', capabilities: null };
  const mayHaveTools = report.remotes.filter(
    ({ status }) => status !== 'unreachable' && status !== 'not_mcp',
  );
  if (mayHaveTools.length === 1 && mayHaveTools[0] === remote)
    return { risk: report.risk, capabilities: report.capabilities };
  if (remote.toolCount === null) return unknown;
  if (report.risk === 'low' && report.capabilities?.length === 0) return { risk: 'low', capabilities: [] };
  const listsRead = report.remotes.filter(({ toolCount }) => toolCount !== null).length;
  const scoredAddsNothing = report.tools?.every(
    ({ risk, capabilities }) => risk === 'low' && capabilities.length === 0,
  );
  const isOnlySource = report.tools
    ? !isScored && listsRead === 2 && scoredAddsNothing && report.caps.length === 0
    : listsRead === 1;
  if (isOnlySource) return { risk: report.risk, capabilities: report.capabilities };
  const differ = report.findings.some(({ code }) => code === 'remote_tools_differ');
  const isSurelyScored = isScored && report.remotes.filter(({ url }) => url === remote.url).length === 1;
  if (!report.tools || (differ && !isSurelyScored)) return unknown;

  const { tools } = report;
  const capabilities = (report.capabilities ?? []).filter((one) =>
    tools.some((tool) => tool.capabilities.includes(one)),
  );
  const risks = [remote.status === 'empty' ? 'unknown' : 'low', ...tools.map(({ risk }) => risk)];
  if (isSurelyScored && report.caps.some(({ id }) => id === 'poisoning')) risks.push('high');
  // A high risk that the tools do not explain comes from prompts or instructions, which may be this remote's.
  if (!isSurelyScored && report.risk === 'high' && !risks.includes('high'))
    return { ...unknown, capabilities };
  return { risk: WORST_FIRST.find((risk) => risks.includes(risk)), capabilities };
}
