// The server that contracts.yaml tests. It has four planted faults, or none with --fixed.
import { parseArgs } from 'node:util';
import { FAULTS } from './bookings.js';
import { startBookings } from './start-bookings.js';

const PORT = 24900;

const { values } = parseArgs({ options: { fixed: { type: 'boolean' } } });
const { origin, port } = await startBookings(PORT, values.fixed ? [] : FAULTS);
console.log(
  `Serving ${values.fixed ? 'the fixed' : 'the faulty'} bookings server at ${origin}/mcp (Ctrl-C stops it)`,
);
if (port !== PORT) console.log(`Port ${PORT} is taken: run the contracts with BOOKINGS=${origin}`);
