import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { failure, structured } from '../example.js';

export const FAULTS = ['lost_write', 'ghost_item', 'open_tool', 'schema_drift'] as const;
export type Fault = (typeof FAULTS)[number];
export type Role = 'guest' | 'member' | 'admin';

const ROOMS = [
  { name: 'attic', seats: 4 },
  { name: 'library', seats: 12 },
];
const EVENT_DELAY_MS = 120;
const booking = z.object({ id: z.string(), room: z.string(), title: z.string() });
const id = z.string().describe('The id of the booking.');
const READ = { readOnlyHint: true };

type Booking = z.output<typeof booking>;

/** What outlives a request. */
export class Ledger {
  readonly bookings = new Map<string, Booking>();
  /** What `list_bookings` reads, as a cache or a search index would be. */
  readonly index = new Map<string, Booking>();
  readonly events: { type: string; booking: string }[] = [];
  count = 0;
}

/** The server as one caller meets it, with the planted faults that are still in it. */
export function bookingServer(ledger: Ledger, role: Role, faults: ReadonlySet<Fault>): McpServer {
  const server = new McpServer({ name: 'bookings', version: '1.0.0' });
  const { bookings, index, events } = ledger;
  const forMembers = <Result>(work: () => Result) =>
    role === 'guest' ? failure('Unauthorized: sign in as a member.') : work();
  const withBooking = <Result>(wanted: string, work: (found: Booking) => Result) =>
    forMembers(() => {
      const found = bookings.get(wanted);
      return found ? work(found) : failure(`Booking ${wanted} was not found.`);
    });
  const keep = (kept: Booking) => {
    for (const place of [bookings, index]) place.set(kept.id, kept);
  };

  // Fault: the route calls it min_seats.
  const seats = faults.has('schema_drift') ? 'seats' : 'min_seats';
  server.registerTool(
    'list_rooms',
    {
      description: 'Lists the meeting rooms.',
      inputSchema: z.object({ [seats]: z.int().optional() }),
      outputSchema: z.object({ rooms: z.array(z.object({ name: z.string(), seats: z.int() })) }),
      annotations: READ,
    },
    (args) => structured({ rooms: ROOMS.filter((room) => room.seats >= (args[seats] ?? 0)) }),
  );
  server.registerTool(
    'create_booking',
    {
      description: 'Creates a booking of a room.',
      inputSchema: booking.omit({ id: true }),
      outputSchema: booking,
    },
    (args) =>
      forMembers(() => {
        const made = { id: `b${++ledger.count}`, ...args };
        keep(made);
        setTimeout(() => events.push({ type: 'booked', booking: made.id }), EVENT_DELAY_MS).unref();
        return structured(made);
      }),
  );
  server.registerTool(
    'get_booking',
    {
      description: 'Returns one booking.',
      inputSchema: z.object({ id }),
      outputSchema: booking,
      annotations: READ,
    },
    (args) => withBooking(args.id, structured),
  );
  server.registerTool('list_bookings', { description: 'Lists the bookings.', annotations: READ }, () =>
    forMembers(() => structured({ bookings: [...index.values()] })),
  );
  server.registerTool(
    'rename_booking',
    { description: 'Changes the title of a booking.', inputSchema: z.object({ id, title: z.string() }) },
    ({ id: wanted, title }) =>
      withBooking(wanted, (found) => {
        // Fault: it answers with the new title, and keeps the old.
        if (!faults.has('lost_write')) keep({ ...found, title });
        return structured({ ...found, title });
      }),
  );
  server.registerTool(
    'delete_booking',
    {
      description: 'Deletes a booking.',
      inputSchema: z.object({ id }),
      annotations: { destructiveHint: true },
    },
    (args) =>
      withBooking(args.id, (found) => {
        bookings.delete(found.id);
        // Fault: the index is not told.
        if (!faults.has('ghost_item')) index.delete(found.id);
        return structured({ deleted: found.id });
      }),
  );
  server.registerTool(
    'get_usage',
    { description: 'Returns how many bookings were made.', annotations: READ },
    () =>
      forMembers(() =>
        // Fault: it asks who is signed in, and not what they may do.
        role === 'admin' || faults.has('open_tool')
          ? structured({ bookings: ledger.count })
          : failure('Forbidden: this needs the admin role.'),
      ),
  );
  return server;
}
