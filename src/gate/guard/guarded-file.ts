import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { parse, visit } from 'jsonc-parser';
import { z } from 'zod';
import { InputError } from '../../common/errors.js';
import { editFile } from '../../common/files/edit-file.js';
import { checkFile } from '../../common/files/file-mistakes.js';
import { parseFile } from '../../common/files/parse-file.js';
import { readBytes, readText } from '../../common/files/read-text.js';
import { replaceFile } from '../../common/files/write-file.js';
import { jsonNodeAt } from './edit-entry.js';
import { applyEdits, type GuardEdit } from './plan-guard.js';

const OWNER_ONLY = 0o600;
const recordSchema = z.array(
  z.object({
    name: z.string(),
    keys: z.array(z.union([z.string(), z.number()])).optional(),
    before: z.string(),
    after: z.string().min(1),
  }),
);

export function undoPathOf(path: string): string {
  return `${path}.assay-undo`;
}

/** The text with its byte-order mark and line endings, so that it can be written back the same. */
export async function readExactText(path: string): Promise<string> {
  const bytes = await buffer(readBytes(path, {}));
  if (!isUtf8(bytes))
    throw new InputError(`${path} is not UTF-8; save it as UTF-8, so that it can be edited`);
  return bytes.toString();
}

/** Writes the edits that were planned for `text`, after a record of how to undo them. */
export function saveEdits(path: string, text: string, edits: readonly GuardEdit[]): Promise<void> {
  return editFile(path, async (save) => {
    if ((await readExactText(path)) !== text)
      throw new InputError(`${path} changed after the edit was shown, so it was not edited; run this again`);
    const added = edits.map(({ entry, keys, before, after }) => ({ name: entry.name, keys, before, after }));
    const earlier = (await readRecord(path)).filter(({ name }) => !added.some((edit) => edit.name === name));
    await replaceFile(undoPathOf(path), `${JSON.stringify([...earlier, ...added], null, 2)}\n`, OWNER_ONLY);
    await save(applyEdits(text, edits));
  });
}

/** Puts back each entry that was guarded, and gives their names. Later edits elsewhere in the file stay. */
export async function undoGuard(path: string): Promise<string[]> {
  const undoPath = undoPathOf(path);
  if (!existsSync(undoPath)) throw new InputError(`nothing to undo: there is no ${undoPath}`);
  return editFile(path, async (save) => {
    const record = await readRecord(path);
    let text = await readExactText(path);
    for (const { name, keys, before, after } of record) {
      // Clients write their own files back in their own layout, so a JSON entry is compared by its value.
      const node = keys && jsonNodeAt(text, keys);
      const now = node && text.slice(node.offset, node.offset + node.length);
      if (
        node &&
        now &&
        commentsIn(now) === commentsIn(after) &&
        isDeepStrictEqual(parse(now), parse(after))
      ) {
        text = applyEdits(text, [{ offset: node.offset, before: now, after: before }]);
        continue;
      }
      if (!text.includes(after) && !text.includes(before))
        throw new InputError(
          `the entry "${name}" has changed since it was guarded, so nothing was undone; its earlier text is in ${undoPath}`,
        );
      text = text.replace(after, () => before);
    }
    await save(text);
    await rm(undoPath);
    return record.map(({ name }) => name);
  });
}

function commentsIn(json: string): string {
  let comments = '';
  visit(json, {
    onComment: (offset, length) => {
      comments += json.slice(offset, offset + length);
    },
  });
  return comments;
}

async function readRecord(path: string): Promise<z.infer<typeof recordSchema>> {
  const undoPath = undoPathOf(path);
  return existsSync(undoPath)
    ? checkFile(recordSchema, parseFile(await readText(undoPath), undoPath, 'json'))
    : [];
}
