import { type Kysely, sql } from 'kysely';

// Columns of `current_reports` may be null, because a run that an older release left unfinished has rows without them.
const STATEMENTS = [
  `alter table run_targets add package_types text[] not null default '{}', add unjudged text,
    add install_failed boolean not null default false`,
  'alter table staged_results add remote_status text, add package_outcomes text[]',
  'alter table current_reports add package_count integer, add package_outcomes text[]',
  // A PyPI package has a second key.
  `update current_reports set package_count = (select count(*) from unnest(packages) key where key not like 'pypi %')
    where packages <> '{}'`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
