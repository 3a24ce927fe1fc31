import { insertMany, pagesOf } from '../../src/store/bulk.js';
import { searchEntry } from '../../src/store/search/entry.js';
import { FACT_COLUMNS } from '../../src/store/search/facts.js';
import type { Store } from '../../src/store/store.js';
import { randomSource, randomWord } from './vocabulary.js';

const TOOLS_A_SERVER = 10;
const WORDS_A_DESCRIPTION = 12;
const ROWS_AN_INSERT = 500;

/**
 * Indexes the servers after `lastModel`, and returns how many tools they got: ten for each, shared among those
 * whose tools were seen. The tools are invented, so that no two servers have the same.
 */
export async function addSearchEntries(db: Store['db'], lastModel: number): Promise<number> {
  const random = randomSource(3);
  const words = (length: number) => Array.from({ length }, () => randomWord(random));
  const copies = db.selectFrom('current_reports').where('server_id', '>', lastModel);
  const counts = await copies.select('tool_count').execute();
  const mean = (TOOLS_A_SERVER * counts.length) / counts.filter(({ tool_count }) => tool_count).length;
  const query = copies
    .select(['server_id', 'name', 'title', 'description', 'tool_count', ...FACT_COLUMNS])
    .orderBy('server_id')
    .limit(ROWS_AN_INSERT);
  type Row = Awaited<ReturnType<typeof query.execute>>[number];

  let total = 0;
  for await (const page of pagesOf<Row>((last) =>
    query.where('server_id', '>', last?.server_id ?? 0).execute(),
  )) {
    const entries = page.map((server) => {
      const tools = Array.from({ length: server.tool_count ? Math.ceil(2 * mean * random()) : 0 }, () => ({
        name: words(2).join('_'),
        description: words(WORDS_A_DESCRIPTION).join(' '),
      }));
      total += tools.length;
      return searchEntry(server, tools);
    });
    await insertMany(db, 'search_entries', entries).execute();
  }
  return total;
}
