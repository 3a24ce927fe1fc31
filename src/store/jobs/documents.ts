import { sql } from 'kysely';
import type { JobQueue } from './job-queue.js';

export type DocumentClaim =
  { readonly state: 'yours' | 'awaited' } | { readonly state: 'fetched'; readonly body: string };

/** The first worker to ask for a shared document is told to fetch it. So is the next, if that one is gone. */
export async function claimDocument(queue: JobQueue, key: string, workerId: string): Promise<DocumentClaim> {
  const documents = queue.named('documents');
  const claimed =
    await queue.rows(sql`insert into ${documents} as old (key, fetcher) values (${key}, ${workerId})
    on conflict (key) do update set fetcher = excluded.fetcher
    where old.body is null
      and (old.fetcher = excluded.fetcher or old.fetcher not in (select id from ${queue.named('workers')}))
    returning key`);
  if (claimed.length > 0) return { state: 'yours' };
  const [row] = await queue.rows(
    sql<{ body: string | null }>`select body from ${documents} where key = ${key}`,
  );
  return row?.body ? { state: 'fetched', body: row.body } : { state: 'awaited' };
}

/** With no body, the next worker that wants the document fetches it. */
export async function settleDocument(queue: JobQueue, key: string, body: string | null): Promise<void> {
  await queue.rows(
    sql`update ${queue.named('documents')} set body = ${body}, fetcher = '' where key = ${key}`,
  );
}
