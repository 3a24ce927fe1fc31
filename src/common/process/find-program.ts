import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

/** Searches a `PATH`. Relative folders are passed over, so the working folder can't supply the program. */
export function findProgram(name: string, path: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = path.split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, file)).find(existsSync);
}
