import { sql } from 'kysely';
import { insertMany } from '../../src/store/bulk.js';
import { listReports } from '../../src/store/reports/current-reports.js';
import { reportColumns } from '../../src/store/reports/current-row.js';
import type { Store } from '../../src/store/store.js';
import { hasCorpus, readCorpusLines } from '../../test/support/corpus.js';
import { censusBehaviour, startFleet } from '../../test/support/fleet.js';
import { DEFAULT_TOOLS } from '../../test/support/mock-mcp.js';
import { runTwoNights } from '../support/two-nights.js';
import { addSearchEntries } from './search-entries.js';
import { randomSource, randomWord } from './vocabulary.js';

type Database = Store['db'];
type Model = Awaited<ReturnType<typeof modelsOf>>[number];

const MODELS = 300;
const REMOTE_SHARE = 0.58;
const ROWS_AN_INSERT = 2000;
const PACKAGE = { registryType: 'npm', identifier: 'model', transport: { type: 'stdio' } };

const urlOf = (id: number) => `https://mcp.host-${id}.example/mcp`;

/**
 * Fills an empty store with `servers` servers and `nights` of history, and returns their names. The real
 * pipeline judges a few hundred models, and SQL copies those under other names and descriptions.
 */
export async function seed(store: Store, servers: number, nights: number) {
  await judgeModels(store);
  const names = await store.db.connection().execute(async (db) => {
    // Checking the keys of millions of rows would take most of the time.
    await sql`set session_replication_role = replica`.execute(db);
    const added = await addServers(db, await modelsOf(store), servers, nights);
    await addHistory(db, nights);
    console.error(`Indexed ${await addSearchEntries(db, MODELS)} tools.`);
    await sql`reset session_replication_role`.execute(db);
    return added;
  });
  await sql`vacuum analyze`.execute(store.db);
  return names;
}

async function judgeModels(store: Store) {
  const lists = hasCorpus ? readCorpusLines('tools.jsonl').map(({ tools }) => tools) : inventedLists();
  const server = (index: number) =>
    index < MODELS * REMOTE_SHARE
      ? { behaviour: censusBehaviour(index), tools: lists[(index * 37) % lists.length] }
      : { listing: { url: undefined, packages: [PACKAGE] } };
  const fleet = await startFleet({ count: MODELS, server });
  await runTwoNights(store, fleet.registryUrl);
  await fleet.close();
}

/** From 2 to 30 tools; the public registry's mean is about 16. */
function inventedLists() {
  return Array.from({ length: 29 }, (_, extra) =>
    Array.from({ length: extra + 2 }, (_, index) => {
      const tool = DEFAULT_TOOLS[index % DEFAULT_TOOLS.length];
      return { ...tool, name: `${tool.name}_${index}` };
    }),
  );
}

async function modelsOf(store: Store) {
  const rows = await store.db.selectFrom('current_reports').select(['name', 'server_id', 'memory']).execute();
  const models = [];
  for await (const report of listReports(store)) {
    const row = rows.find(({ name }) => name === report.name);
    if (row && report.listing) models.push({ report: { ...report, listing: report.listing }, ...row });
  }
  return models;
}

async function addServers(db: Database, models: Model[], count: number, lastRun: number) {
  const random = randomSource(1);
  const words = (length: number) => Array.from({ length }, () => randomWord(random));
  const names = models.map(({ name }) => name);
  await sql`create temporary table copies (id integer, model integer, name text)`.execute(db);
  while (names.length < count) {
    const copies = Array.from({ length: Math.min(ROWS_AN_INSERT, count - names.length) }, () => {
      const model = models[Math.floor(random() * models.length)];
      const id = names.length + 1;
      const name = `com.${words(1)}${id}/${words(2).join('-')}`;
      names.push(name);
      return { id, model: model.server_id, name, row: currentRow(model, id, name, words(10).join(' ')) };
    });
    await insertMany(
      db,
      'current_reports',
      copies.map(({ row }) => ({ ...row, run_id: lastRun })),
    ).execute();
    const keys = JSON.stringify(copies.map(({ row: _row, ...key }) => key));
    await sql`insert into copies select * from json_populate_recordset(null::copies, ${keys})`.execute(db);
  }
  await sql`insert into servers select id, name from copies`.execute(db);
  return names;
}

function currentRow({ report, memory }: Model, id: number, name: string, description: string) {
  const remotes = report.listing.remotes.map((remote) => ({ ...remote, url: urlOf(id) }));
  const packages = report.listing.packages.map((one) => ({ ...one, identifier: `package-${id}` }));
  const listing = { ...report.listing, name, description, remotes, packages };
  const probed = report.remotes.map((remote) => ({ ...remote, url: urlOf(id) }));
  return {
    server_id: id,
    revision: 0,
    stale: false,
    memory,
    ...reportColumns({ ...report, name, listing, url: report.url && urlOf(id), remotes: probed }),
  };
}

/** Each copy has a report of its own, and repeats its model's second night. */
async function addHistory(db: Database, nights: number) {
  const digest = sql`encode(sha256(convert_to(copies.name, 'UTF8')), 'hex')`;
  const eachNight = sql`generate_series(1, ${nights}::integer) as night`;
  const statements = [
    sql`insert into runs select night, source_id, state, scope, started_at, finished_at, summary
      from runs, ${eachNight} where id = 2 and night > 2`,
    sql`insert into blobs select ${digest}, replace(body, servers.name, copies.name)
      from copies join servers on servers.id = model
      join reports on server_id = model and run_id = 2 join blobs using (digest)`,
    sql`insert into observations (server_id, run_id, observed_at, digest, nightly)
      select id, night, observed_at, digest, nightly
      from copies join observations on server_id = model and run_id = 2, ${eachNight}`,
    sql`insert into reports (server_id, run_id, revision, method, status, score, ceiling, coverage, risk, digest, nightly)
      select id, night, 0, method, status, score, ceiling, coverage, risk, ${digest}, nightly
      from copies join reports on server_id = model and run_id = 2, ${eachNight}`,
  ];
  for (const statement of statements) await statement.execute(db);
}
