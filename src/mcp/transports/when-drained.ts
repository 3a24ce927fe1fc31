import type { Writable } from 'node:stream';
import { MEBIBYTE } from '../../common/units.js';

const HIGH_WATER_BYTES = MEBIBYTE;

const waits = new WeakMap<Writable, Promise<void>>();

/**
 * Back-pressure: `undefined` while a stream's reader keeps up, or else a promise that resolves once the stream
 * has drained or closed. All callers get the same promise until then.
 */
export function whenDrained(stream: Writable): Promise<void> | undefined {
  if (!waits.has(stream) && stream.writableLength > HIGH_WATER_BYTES && stream.writableNeedDrain) {
    const wait = new Promise<void>((resolve) => {
      const done = () => {
        stream.off('drain', done).off('close', done);
        waits.delete(stream);
        resolve();
      };
      stream.on('drain', done).on('close', done);
    });
    waits.set(stream, wait);
  }
  return waits.get(stream);
}
