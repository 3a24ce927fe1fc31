import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../common/errors.js';
import { replaceFile } from '../../common/files/write-file.js';

/** A flag that names a file to write; `path` is absent when it was not given. */
export interface ReportFlag {
  readonly flag: string;
  readonly path: string | undefined;
}

/** Refuses a report that would replace one of `inputs`, or another report. */
export function refuseOverwrites(files: readonly ReportFlag[], inputs: readonly string[]): void {
  const taken = new Set(inputs.map(realPathOf));
  for (const { flag, path } of files) {
    if (path === undefined) continue;
    if (taken.has(realPathOf(path)))
      throw new InputError(`--${flag} would overwrite ${path}, which this run uses`);
    taken.add(realPathOf(path));
  }
}

export async function writeReportFiles(
  files: readonly (ReportFlag & { readonly text: () => string | Promise<string> })[],
  inputs: readonly string[],
): Promise<void> {
  refuseOverwrites(files, inputs);
  for (const { path, text } of files) if (path !== undefined) await replaceFile(path, await text());
}

function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}
