import { sql } from 'kysely';
import { InputError } from '../../common/errors.js';
import { storable } from '../bulk.js';
import type { Store } from '../store.js';

const MAX_SUGGESTIONS = 3;

/** The error for a name that has no report, with the stored names that hold it as a part. */
export async function unknownServerError(store: Store, name: string): Promise<InputError> {
  const similar = await store.db
    .selectFrom('current_reports')
    .select('name')
    .where(sql<boolean>`strpos(lower(name), lower(${storable(name)})) > 0`)
    .orderBy('name')
    .limit(MAX_SUGGESTIONS)
    .execute();
  const hint =
    similar.length > 0 ? `did you mean ${similar.map((row) => row.name).join(' or ')}?` : 'see `assay list`';
  return new InputError(`no server named ${name} in ${store.location}; ${hint}`);
}
