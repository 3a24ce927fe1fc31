import { buffer } from 'node:stream/consumers';
import yazl from 'yazl';

/** A zip of `{ name: text or bytes }`. The same files give the same bytes. */
export function zipOf(files, options = {}) {
  const zip = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files)) {
    zip.addBuffer(Buffer.from(content), name, { mtime: new Date(2020, 0), ...options });
  }
  zip.end();
  return buffer(zip.outputStream);
}
