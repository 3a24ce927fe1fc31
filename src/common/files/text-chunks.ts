import { createReadStream } from 'node:fs';
import { InputError } from '../errors.js';
import { decodeText, fileProblem, sourceName } from './read-text.js';

const CHUNK_BYTES = 1024 * 1024;
const CARRIAGE_RETURN = 0x0d;
const FIRST_NON_ASCII = 0x80;

interface ChunkDecoder {
  /** Without bytes, it gives up what it has held back. */
  decode(bytes?: Buffer): string;
}

/** Reads a file as `readText` does, but a piece at a time: a whole registry is too large for one string. */
export async function* textChunks(
  path: string,
  stdin?: AsyncIterable<Buffer | string>,
): AsyncGenerator<string> {
  let decoder: ChunkDecoder | undefined;
  try {
    const source = path === '-' && stdin ? stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
    for await (const chunk of source) {
      const bytes: Buffer = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      decoder ??= decoderFor(bytes);
      yield decoder.decode(bytes);
    }
  } catch (error) {
    throw new InputError(`cannot read ${sourceName(path)}: ${fileProblem(error)}`, { cause: error });
  }
  if (decoder) yield decoder.decode();
}

function decoderFor([first, second]: Buffer): ChunkDecoder {
  if (first === 0xff || second === 0) return utf16Decoder('utf-16le');
  if (first === 0xfe || first === 0) return utf16Decoder('utf-16be');
  return byteDecoder();
}

function utf16Decoder(encoding: string): ChunkDecoder {
  const decoder = new TextDecoder(encoding);
  let held = '';
  return {
    decode(bytes) {
      const text = held + decoder.decode(bytes, { stream: bytes !== undefined });
      held = bytes && text.endsWith('\r') ? '\r' : '';
      return text.slice(0, text.length - held.length).replace(/\r\n?/g, '\n');
    },
  };
}

/** Cuts after an ASCII byte, which splits neither a character nor a CRLF. */
function byteDecoder(): ChunkDecoder {
  let held: Buffer = Buffer.alloc(0);
  return {
    decode(bytes) {
      if (!bytes) return decodeText(held);
      const all = Buffer.concat([held, bytes]);
      const cut = all.findLastIndex((byte) => byte < FIRST_NON_ASCII && byte !== CARRIAGE_RETURN) + 1;
      held = all.subarray(cut || all.length);
      return decodeText(all.subarray(0, cut || all.length));
    },
  };
}
