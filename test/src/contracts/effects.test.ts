import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { runCli, startCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { eventually, until } from '../../support/time.js';
import { data, error, resultOf, run, serve, text } from './testing.js';

/** A store of notes. It forgets or delays what `faults` says. */
async function notesServer({ forgets = '', lagMs = 0, events = [] } = {}) {
  const notes = new Map();
  const unless = (step, work) => forgets !== step && (lagMs ? setTimeout(work, lagMs) : work());
  let count = 0;
  const calls = {
    create_note: ({ title }) => {
      const note = { id: ++count, title };
      unless('create', () => notes.set(note.id, note));
      unless('event', () => events.push({ type: 'created', id: note.id }));
      return data(note);
    },
    get_note: ({ id }) => (notes.has(id) ? data(notes.get(id)) : error('Note not found')),
    list_notes: () => data({ notes: [...notes.values()] }),
    list_events: () => data({ events }),
    delete_note: ({ id }) => {
      if (!notes.has(id)) return error('No such note');
      unless('delete', () => notes.delete(id));
      return { content: [] };
    },
  };
  const lines = ({ send }) => send(200, events.map((event) => JSON.stringify(event)).join('\n'));
  return Object.assign(await serve(calls, { routes: { '/events': lines } }), { notes });
}

const create = { tool: 'create_note', arguments: { title: 'note {{unique}}' } };
const readBack = {
  tool: 'get_note',
  arguments: { id: '{{result.id}}' },
  expect: { values: { title: '{{arguments.title}}' } },
};
const byId = { id: '{{id}}' };
const LIFECYCLE = {
  steps: [
    { ...create, save: { id: 'id' } },
    { tool: 'get_note', arguments: byId, expect: { values: { id: '{{id}}', title: 'note {{unique}}' } } },
    { tool: 'delete_note', arguments: byId },
    { tool: 'get_note', arguments: byId, expect: { gone: true } },
    { tool: 'list_notes', expect: { lacks: byId } },
  ],
  cleanup: [{ tool: 'delete_note', arguments: byId }],
};
const outcomeOn = async (options, contract) =>
  (await run(await notesServer(options), [contract])).first.outcome;

describe('side effects', () => {
  it('are checked by a follow-up call', async () => {
    expect(await outcomeOn({}, { ...create, sideEffects: [readBack] })).toBe('healthy');
    expect(await outcomeOn({ forgets: 'create' }, { ...create, sideEffects: [readBack] })).toBe(
      'side_effect_missing',
    );
  });

  it('are checked by the functions of a module', async () => {
    const module = (url) => `export default { server: { url: '${url}' }, concurrency: 1, contracts: [
      { tool: 'create_note', sideEffects: [{ check: async ({ call }) => (await call('list_notes')).notes.length > 0 }] },
      { tool: 'list_notes', expect: { check: ({ value }) => { if (!value.notes[0]) throw new Error('none'); } } },
      { tool: 'list_notes', expect: { check: ({ call }) => { call('get_note'); } } },
      { tool: 'list_notes', expect: { check: () => 'yes' } },
      { tool: 'list_notes', timeout: 1, expect: { check: () => new Promise(() => {}) } },
    ] };`;
    const outcomes = async (options) => {
      const { json } = await runCli([
        'test',
        tempFile('c.mjs', module((await notesServer(options)).url)),
        '--json',
      ]);
      return json().results.map(({ outcome }) => outcome);
    };
    expect(await outcomes({})).toEqual([
      'healthy',
      'healthy',
      'check_failed',
      'check_failed',
      'check_failed',
    ]);
    expect((await outcomes({ forgets: 'create' })).slice(0, 2)).toEqual([
      'side_effect_missing',
      'check_failed',
    ]);
  });
});

describe('eventual consistency', () => {
  const within = (eventually) => ({
    ...create,
    sideEffects: [{ ...readBack, eventually, every: eventually && '20ms' }],
  });

  it('polls until the check holds, and no longer than its budget', async () => {
    expect(await outcomeOn({ lagMs: 150 }, within('20s'))).toBe('healthy');
    expect(await outcomeOn({ lagMs: 30_000 }, within(undefined))).toBe('side_effect_missing');
    expect(await outcomeOn({ forgets: 'create' }, within('150ms'))).toBe('never_consistent');
  });
});

describe.for(['tool', 'url'])('an event in a %s', (source) => {
  const outcomeOf = async (options, event) => {
    const server = await notesServer(options);
    const from = source === 'tool' ? { tool: 'list_events' } : { url: `${server.origin}/events` };
    return (await run(server, [{ ...create, events: [{ ...from, every: '20ms', ...event }] }])).first.outcome;
  };
  const old = () => [{ type: 'created', id: 0 }];

  it('is waited for', async () => {
    expect(
      await outcomeOf({ lagMs: 100, events: old() }, { match: { id: '{{result.id}}' }, within: 20 }),
    ).toBe('healthy');
  });

  it('must be new, unless the contract allows an earlier one', async () => {
    const event = { match: { type: 'created' }, within: '100ms' };
    expect(await outcomeOf({ forgets: 'event', events: old() }, event)).toBe('event_missing');
    expect(await outcomeOf({ forgets: 'event', events: old() }, { ...event, allowEarlier: true })).toBe(
      'healthy',
    );
  });
});

it('takes no event for new when the earlier ones could not be read', async () => {
  let reads = 0;
  const list_events = () => (reads++ === 0 ? error('busy') : data({ events: [{ type: 'created' }] }));
  const server = await serve({ create_note: () => data({}), list_events });
  const events = [{ tool: 'list_events', match: { type: 'created' } }];
  expect((await run(server, [{ tool: 'create_note', events }])).outcomes).toEqual(['inconclusive']);
});

describe('a lifecycle', () => {
  it.for([
    ['', 'healthy', null],
    ['create', 'lifecycle_broken', expect.stringContaining('step 2 (get_note)')],
    ['delete', 'still_present', expect.stringContaining('step 4 (get_note)')],
  ])('on a server that forgets "%s" is %s', async ([forgets, outcome, message]) => {
    expect((await run(await notesServer({ forgets }), [LIFECYCLE])).first).toMatchObject({
      outcome,
      message,
    });
  });

  it.for([
    [error('Note 7 does not exist'), 'healthy'],
    [text('No note with that id'), 'healthy'],
    [data({ error: 'not_found' }), 'healthy'],
    [data({ note: null }), 'healthy'],
    [data({ id: 7, deleted_at: '2026-01-01' }), 'healthy'],
    [data({ note: { id: 7, status: 'DELETED' } }), 'healthy'],
    [data({ id: 7, deleted: false, deletedAt: null }), 'still_present'],
    [text('Groceries: milk. The receipt was deleted by mistake, so buy again.'), 'still_present'],
    [error('the database is down'), 'wrong_error'],
    [error('Unknown database error'), 'wrong_error'],
    [error('relation "notes" does not exist'), 'wrong_error'],
    [error('getaddrinfo ENOTFOUND db'), 'wrong_error'],
    [text('Note 7: fix the not found page'), 'still_present'],
    [data({ message: 'Note not found' }), 'healthy'],
    [data({ ok: true, items: [], total: 0 }), 'healthy'],
    [error('Tool get_thing not found'), 'wrong_error'],
    [error('Forbidden'), 'tier_drift'],
  ])('reads %j after a delete as %s', async ([result, outcome]) => {
    expect((await resultOf(() => result, { expect: { gone: true } })).outcome).toBe(outcome);
  });

  it("takes the server's own words for gone, and no path that leads nowhere", async () => {
    const outcomeOf = async (result, rest) =>
      (await resultOf(() => result, { expect: { gone: true, ...rest } })).outcome;
    expect(await outcomeOf(error('Notiz fehlt'), { message: 'fehlt' })).toBe('healthy');
    expect(await outcomeOf(data({ note: { id: 1 } }), { in: 'noet' })).toBe('missing_keys');
  });

  it('finds a deleted item in a list, by the mark that the contract names', async () => {
    const list = () => data({ notes: [{ id: 7, bin: true }, { id: 8 }] });
    const outcomeFor = async (id) =>
      (await resultOf(list, { expect: { gone: { id }, marked: { bin: true } } })).outcome;
    expect([await outcomeFor(7), await outcomeFor(8), await outcomeFor(9)]).toEqual([
      'healthy',
      'still_present',
      'healthy',
    ]);
  });
});

describe('clean-up', () => {
  it('runs after a wrong reply, with the id in it', async () => {
    const server = await notesServer();
    const steps = [
      { ...create, save: { id: 'id' }, expect: { keys: ['owner'] } },
      ...LIFECYCLE.steps.slice(1),
    ];
    expect((await run(server, [{ ...LIFECYCLE, steps }])).outcomes).toEqual(['lifecycle_broken']);
    expect([server.called(), server.notes.size]).toEqual([['create_note', 'delete_note'], 0]);
  });

  it('fails the contract when it fails, and goes on to the next call', async () => {
    const server = await serve({
      get_thing: () => data({ a: 1 }),
      drop_thing: () => error('locked'),
      drop_rest: () => text('ok'),
    });
    const cleanup = [{ tool: 'drop_thing' }, { tool: 'drop_rest' }];
    expect((await run(server, [{ tool: 'get_thing', expect: { keys: ['a'] }, cleanup }])).outcomes).toEqual([
      'cleanup_failed',
    ]);
    expect(server.called()).toEqual(['get_thing', 'drop_thing', 'drop_rest']);
  });

  it('runs after Ctrl-C', async () => {
    const server = await notesServer();
    const steps = [LIFECYCLE.steps[0], { tool: 'list_notes', expect: { lacks: byId }, eventually: '50s' }];
    const contracts = [{ ...LIFECYCLE, steps }, LIFECYCLE];
    const cli = startCli([
      'test',
      tempFile('c.json', { server: { url: server.url }, concurrency: 1, contracts }),
      '--json',
    ]);
    await eventually(() => expect(server.called()).toContain('list_notes'));
    const { code, json } = await cli.stop();
    expect([code, json().passed, json().interrupted, server.notes.size]).toEqual([130, 0, true, 0]);
  });
});

it('runs contracts side by side, and those of a group in turn', async () => {
  const log = [];
  const server = await serve({
    get_thing: async ({ name }) => {
      log.push(`+${name}`);
      await until(() => log.includes('+free'));
      await sleep(10);
      log.push(`-${name}`);
      return data({ name });
    },
  });
  const contract = (name, group = undefined) => ({
    tool: 'get_thing',
    group,
    arguments: { name },
    expect: { keys: ['name'] },
  });
  const { passed } = await run(server, [contract('first', 'g'), contract('second', 'g'), contract('free')]);
  expect(passed).toBe(3);
  expect(log.filter((entry) => !entry.endsWith('free'))).toEqual(['+first', '-first', '+second', '-second']);
});
