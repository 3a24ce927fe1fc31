import { once } from 'node:events';
import type { Command } from 'commander';
import { messageOf } from '../../common/errors.js';
import { visibleLine } from '../../common/visible-text.js';
import { searchServers } from '../../store/queries/index.js';
import type { Store } from '../../store/store.js';
import { startServer } from '../../web/index.js';
import type { Context } from '../context.js';
import { examples } from '../options.js';
import { addServeFlags, type ServeFlags, serverOptionsOf } from '../serve-flags.js';
import { addStoreOptions, type StoreFlags, withStore } from '../store-options.js';

interface Flags extends StoreFlags, ServeFlags {
  readonly json?: boolean;
}

export function define(command: Command, context: Context): void {
  addServeFlags(addStoreOptions(command))
    .option('--json', 'print the address as JSON')
    .addHelpText(
      'after',
      examples(
        'assay serve',
        'assay serve --host 0.0.0.0 --trust-proxy --public-url https://assay.example.com --contact ops@example.com',
        'assay serve --offer-status live --offer-min-score 70 --offer-lacks exec',
      ),
    )
    // As the writer, so that a `run` on the same embedded folder is refused at once.
    .action((flags: Flags) => withStore(flags, 'write', context, (store) => serve(store, flags, context)));
}

async function serve(store: Store, flags: Flags, context: Context): Promise<void> {
  const interrupted = context.io.interrupted();
  const { items } = await searchServers(store, { limit: 1 });
  const server = await startServer(store, {
    ...serverOptionsOf(flags),
    env: context.io.env,
    onError: (error) => context.note(`assay: a request failed: ${visibleLine(messageOf(error))}`),
  });
  if (items.length === 0) context.note(`${store.location} holds no server yet; \`assay run\` fills it.`);
  if (flags.json) context.printJson({ url: server.url });
  else context.print(`Serving at ${server.url} (Ctrl-C stops it)`);

  if (!interrupted.aborted) await once(interrupted, 'abort');
  await server.close();
}
