import { createMcpHandler } from '@modelcontextprotocol/server';
import { listen, type Site } from '../hosting/listen.js';
import { bookingServer, type Fault, Ledger, type Role } from './bookings.js';

const ROLES: Readonly<Record<string, Role>> = {
  'Bearer example-member-token': 'member',
  'Bearer example-admin-token': 'admin',
};

/** Serves the bookings server at `/mcp` on loopback, and its events at `/events`. */
export async function startBookings(
  port: number,
  faults: readonly Fault[],
): Promise<Site & { ledger: Ledger }> {
  const site = await listen(port);
  const ledger = new Ledger();
  site.app.all('/mcp', ({ req }) => {
    const role = ROLES[req.header('authorization') ?? ''] ?? 'guest';
    return createMcpHandler(() => bookingServer(ledger, role, new Set(faults))).fetch(req.raw);
  });
  site.app.get('/events', (context) => context.json(ledger.events));
  return { ...site, ledger };
}
