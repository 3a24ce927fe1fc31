import { isAscii } from 'node:buffer';
import { MEBIBYTE } from '../units.js';
import { decoderFor, type ReadOptions, readBytes } from './read-text.js';

export interface TextLine {
  readonly number: number;
  readonly text: string;
}

/** Reads a file as `readText` does, but a piece at a time: a whole registry is too large for one string. */
export async function* textChunks(path: string, stdin?: ReadOptions['stdin']): AsyncGenerator<string> {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let isSettled = false;
  let endedInReturn = false;
  for await (const block of blocksOf(readBytes(path, { stdin, maxBytes: Number.POSITIVE_INFINITY }))) {
    if (!decoder || !isSettled) decoder = decoderFor(block);
    const text = decoder.write(block);
    // Plain ASCII, a character for each byte, says nothing about the encoding of what follows.
    isSettled ||= text.length !== block.length || !isAscii(block);
    yield (endedInReturn ? text.replace(/^\n/, '') : text).replace(/\r\n?/g, '\n');
    endedInReturn = text.endsWith('\r');
  }
  yield decoder?.end() ?? '';
}

/** The lines that are not blank, trimmed. `checkLength` sees each unfinished line, and throws to refuse it. */
export async function* textLines(
  chunks: AsyncIterable<string>,
  checkLength: (unfinished: TextLine) => void,
): AsyncGenerator<TextLine> {
  let number = 1;
  let unfinished = '';
  for await (const chunk of chunks) {
    const pieces = chunk.split('\n');
    const rest = pieces.pop() ?? '';
    for (const piece of pieces) {
      // Trimming also removes the byte-order mark of a file that was appended to another.
      const line = { number: number++, text: (unfinished + piece).trim() };
      unfinished = '';
      if (line.text !== '') yield line;
    }
    unfinished += rest;
    checkLength({ number, text: unfinished });
  }
  if (unfinished.trim() !== '') yield { number, text: unfinished.trim() };
}

/** Joins chunks into blocks of a megabyte or two, so that a block's only non-ASCII character is never cut in half. */
async function* blocksOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    held.push(chunk);
    size += chunk.length;
    if (size < (isAscii(chunk.subarray(-1)) ? MEBIBYTE : 2 * MEBIBYTE)) continue;
    yield Buffer.concat(held);
    held = [];
    size = 0;
  }
  if (size > 0) yield Buffer.concat(held);
}
