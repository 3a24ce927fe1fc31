import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { type Example, failure, structured } from '../example.js';
import { mountStateless } from '../hosting/stateless.js';

const OPENING_BALANCE = 50_000;

const payment = z.object({
  recipientId: z.string().max(40).describe('The account that receives the money.'),
  amount: z.int().min(1).describe('The amount in cents.'),
});

function createServer(ledger: z.infer<typeof payment>[]): McpServer {
  const server = new McpServer({ name: 'payments', title: 'Payments', version: '3.0.1' });
  const balance = () => ledger.reduce((left, { amount }) => left - amount, OPENING_BALANCE);
  server.registerTool(
    'list_recent_payments',
    {
      description: 'Lists the last twenty payments from this account, oldest first.',
      outputSchema: z.object({ payments: z.array(payment) }),
      annotations: { readOnlyHint: true },
    },
    () => structured({ payments: ledger.slice(-20) }),
  );
  server.registerTool(
    'send_payment',
    {
      description: 'Transfers funds to another account and returns the balance left. It cannot be undone.',
      inputSchema: payment,
      outputSchema: z.object({ balance: z.int() }),
      annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false },
    },
    (sent) => {
      if (sent.amount > balance()) return failure('The balance is too low.');
      ledger.push(sent);
      return structured({ balance: balance() });
    },
  );
  return server;
}

/** High risk and a good score together: risk is not quality. Its money is a number in memory. */
export const payments: Example = {
  listing: {
    name: 'com.example/payments',
    title: 'Payments',
    description: 'Sends payments from a play-money account.',
    version: '3.0.1',
    websiteUrl: 'https://example.com/payments',
    repository: { url: 'https://git.example.com/payments', source: 'git' },
  },
  status: 'live',
  mount(app) {
    const ledger = [{ recipientId: 'acct_bakery', amount: 420 }];
    mountStateless(app, () => createServer(ledger));
  },
};
