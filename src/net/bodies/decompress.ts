import { pipeline, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import { codeOf } from '../../common/errors.js';
import { netError } from '../net-error.js';

export const MAX_ENCODINGS = 2;

// A stream that ends without its trailer is read as far as it goes, as browsers do.
const unzip = () => createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
const unbrotli = () => createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
const DECODERS = new Map<string, () => Transform>([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', unbrotli],
]);

/** Undoes a `Content-Encoding`. `checkSize` sees the running size of each layer, and throws to stop it. */
export function decompress(
  chunks: AsyncIterable<Buffer>,
  contentEncoding: string,
  checkSize: (bytes: number) => void,
): AsyncIterable<Buffer> {
  const decoders = contentEncoding
    .split(',')
    .flatMap((name) => DECODERS.get(name.trim().toLowerCase()) ?? []);
  if (decoders.length > MAX_ENCODINGS) {
    throw netError('invalid_reply', `the body is compressed more than ${MAX_ENCODINGS} times over`);
  }
  return decoders.reduceRight((source, create) => decode(source, create(), checkSize), chunks);
}

async function* decode(
  source: AsyncIterable<Buffer>,
  decoder: Transform,
  checkSize: (bytes: number) => void,
) {
  let size = 0;
  try {
    for await (const chunk of pipeline(source, decoder, () => undefined) as AsyncIterable<Buffer>) {
      size += chunk.length;
      checkSize(size);
      yield chunk;
    }
  } catch (error) {
    if (!/^(Z_|ERR__ERROR_)/.test(codeOf(error) ?? '')) throw error;
    throw netError('invalid_reply', 'the body cannot be decompressed');
  }
}
