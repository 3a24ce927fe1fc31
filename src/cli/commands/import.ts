import type { Command } from 'commander';
import { assertReadable, sourceName } from '../../common/files/read-text.js';
import { textChunks } from '../../common/files/text-chunks.js';
import { counted } from '../../common/text/wording.js';
import { importStore } from '../../store/transfer/import-store.js';
import type { Context } from '../context.js';
import { examples } from '../flags/parsers.js';
import { addStoreOptions, type StoreFlags, withStore } from '../flags/store.js';

interface Flags extends StoreFlags {
  readonly json?: boolean;
}

export function define(command: Command, context: Context): void {
  addStoreOptions(command)
    .argument('<file>', 'a file from `assay export`; - is standard input')
    .option('--json', 'print {rows, servers}')
    .addHelpText(
      'after',
      examples('assay import backup.jsonl --data-dir restored', 'gunzip < backup.jsonl.gz | assay import -'),
    )
    .action(async (file: string, flags: Flags) => {
      if (file !== '-') await assertReadable(file);
      await withStore(flags, 'write', context, async (store) => {
        const outcome = await importStore(store, textChunks(file, context.io.stdin), sourceName(file));
        if (flags.json) return context.printJson(outcome);
        context.print(
          `Imported ${counted(outcome.servers, 'server')} (${counted(outcome.rows, 'row')}) into ${store.location}.`,
        );
      });
    });
}
