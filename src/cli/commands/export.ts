import type { Command } from 'commander';
import { replaceFile } from '../../common/files/write-file.js';
import { exportStore } from '../../store/transfer/export-store.js';
import type { Context } from '../context.js';
import { examples } from '../flags/parsers.js';
import { addStoreOptions, type StoreFlags, withStore } from '../flags/store.js';

export function define(command: Command, context: Context): void {
  addStoreOptions(command)
    .argument('[file]', 'where to write it; - is standard output', '-')
    .addHelpText(
      'after',
      examples(
        'assay export backup.jsonl',
        'assay export | gzip > backup.jsonl.gz',
        'assay export --data-dir .assay | assay import - --database-url postgres://localhost/assay',
      ),
    )
    .action((file: string, flags: StoreFlags) =>
      withStore(flags, 'read', context, async (store) => {
        if (file === '-') return context.stream(exportStore(store));
        await replaceFile(file, exportStore(store));
        context.note(`Exported ${store.location} to ${file}.`);
      }),
    );
}
