import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { planTargets } from '../../../src/pipeline/planning/plan-targets.js';
import { Recorder } from '../../../src/pipeline/recorder.js';
import { migrate } from '../../../src/store/migrate.js';
import { abandonRun } from '../../../src/store/runs/finish-run.js';
import { startRun } from '../../../src/store/runs/runs.js';
import { tempFile } from '../../support/files.js';
import { registryRow } from '../../support/mock-registry.js';
import { countRows, runNight } from '../../support/pipeline.js';
import { describeEachStore } from '../../support/stores.js';

const SCOPE = { limit: null, only: null, probe: true };

describeEachStore('staging', (held) => {
  /** A second run, started and not ended, over one server. */
  async function openRun() {
    const { store } = held;
    await runNight(store, tempFile('rows.json', [registryRow('com.example/atlas')]));
    const targets = await planTargets(store, 1, SCOPE);
    const run = { id: await startRun(store, 1, SCOPE, targets), sourceId: 1 };
    const submit = async () => {
      const recorder = new Recorder(store, run, { overrides: [] });
      await recorder.record(
        {
          serverId: targets[0].serverId,
          observedAt: new Date().toISOString(),
          endpoints: [],
        },
        () => undefined,
      );
      await recorder.flush();
    };
    return { run, submit };
  }

  it('keeps one observation of a server that is submitted many times', async () => {
    const { submit } = await openRun();
    await Promise.all([submit(), submit(), submit()]);
    expect(await countRows(held.store, 'observations')).toBe(2);
    expect(await countRows(held.store, 'reports')).toBe(2);
  });

  it('has a constraint against a second observation in a run', async () => {
    await openRun();
    await expect(
      sql`insert into observations select * from observations`.execute(held.store.db),
    ).rejects.toThrow(/duplicate key/);
  });

  it('takes no result for a run that has ended', async () => {
    const { run, submit } = await openRun();
    await abandonRun(held.store, run.id);
    await submit();
    expect(await countRows(held.store, 'observations')).toBe(1);
  });

  it('saves all of a batch or none of it', async () => {
    const { run, submit } = await openRun();
    const { db } = held.store;
    await sql`alter table reports add constraint failing check (run_id <> ${sql.lit(run.id)})`.execute(db);
    const repair = () => sql`alter table reports drop constraint if exists failing`.execute(db);
    onTestFinished(repair);

    await expect(submit()).rejects.toThrow(/the database failed/);
    expect([
      await countRows(held.store, 'staged_results'),
      await countRows(held.store, 'observations'),
    ]).toEqual([0, 1]);
    await repair();
    await submit();
    expect(await countRows(held.store, 'observations')).toBe(2);
  });

  it('refuses a database that a newer release has migrated', async () => {
    const { db } = held.store;
    await sql`insert into kysely_migration values ('9999-future', '2099-01-01')`.execute(db);
    onTestFinished(() => sql`delete from kysely_migration where name = '9999-future'`.execute(db));
    await expect(migrate(db, 'the store')).rejects.toThrow(/newer release/);
  });
});
