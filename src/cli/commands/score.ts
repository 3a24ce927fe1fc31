import type { Command } from 'commander';
import { AUDIT_EXIT_CODES, addAuditFlags, runAudit } from '../audit-flags.js';
import type { Context } from '../context.js';
import { examples } from '../options.js';

const EXAMPLES = examples(
  'assay score https://mcp.example.com/mcp',
  'assay score --fail-below 80 -- node server.js',
);

export function define(command: Command, context: Context): void {
  addAuditFlags(command)
    .addHelpText('after', `${EXAMPLES}\n\n${AUDIT_EXIT_CODES}`)
    .action(() =>
      runAudit(command, context, ({ trustScore }) => {
        if (trustScore !== null) context.print(String(trustScore));
      }),
    );
}
