import type { FileHandle } from 'node:fs/promises';
import type { Allowance } from '../fetching/allowance.js';
import { type ArchivedFile, type FileReceiver, type FileSink, readTar } from '../fetching/archives.js';
import { parsePackageJson } from './manifest.js';

/** A package inside an archive: the archive's own, or one that it bundles. */
export interface PackedPackage {
  readonly packageJson: Readonly<Record<string, unknown>>;
  readonly hasGypFile: boolean;
}

const PACKAGE_FILE = /^((?:node_modules\/(?:@[^/]+\/)?[^/.@][^/]*\/)*)(package\.json|binding\.gyp)$/;

/**
 * Reads a package's archive, handing each file to `receive`. It gives the packages inside by their folders: the
 * archive's own at `''`, and those that it bundles at `node_modules/NAME/`.
 */
export async function readPackageArchive(
  file: FileHandle,
  { label, allowance, receive }: { label: string; allowance: Allowance; receive?: FileReceiver },
): Promise<Map<string, PackedPackage>> {
  const packageJsons = new Map<string, Buffer[]>();
  const withGypFile = new Set<string>();
  const inspect = (archived: ArchivedFile): FileSink | undefined => {
    const sink = receive?.(archived);
    const [, folder, name] = PACKAGE_FILE.exec(archived.path) ?? [];
    if (folder === undefined || (receive && !sink)) return sink;
    if (name === 'binding.gyp') {
      withGypFile.add(folder);
      return sink;
    }
    const chunks: Buffer[] = [];
    packageJsons.set(folder, chunks);
    const write = (chunk: Buffer) => {
      chunks.push(Buffer.from(chunk));
      sink?.write(chunk);
    };
    return { write, end: () => sink?.end() };
  };
  await readTar(file, { label, allowance, receive: inspect });
  return new Map(
    [...packageJsons].map(([folder, chunks]) => [
      folder,
      { packageJson: parsePackageJson(Buffer.concat(chunks)), hasGypFile: withGypFile.has(folder) },
    ]),
  );
}
