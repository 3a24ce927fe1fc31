import { closeSync, constants, openSync, writeSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { MAX_UNREAD_BYTES } from '../limits.js';

/** Where the log's lines go. Each method throws when the log cannot be written. */
export interface LogSink {
  /** For messages. */
  readonly name: string;
  write(line: string): void;
  /** Makes sure that lines still arrive where a reader will look for them. */
  refresh(): void;
  close(): void;
}

// Without O_NONBLOCK, a named pipe that nobody reads would hang the proxy.
const FLAGS = constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND | (constants.O_NONBLOCK ?? 0);
const OWNER_ONLY = 0o600;

/** Appends to a file. Writes are synchronous, so a line outlives a kill that comes straight after it. */
export function fileSink(path: string): LogSink {
  let descriptor: number | undefined;
  let endsMidLine = false;
  const close = () => {
    const open = descriptor;
    descriptor = undefined;
    if (open !== undefined) closeSync(open);
  };
  return {
    name: path,
    close,
    write(line) {
      descriptor ??= openSync(path, FLAGS, OWNER_ONLY);
      const bytes = Buffer.from(endsMidLine ? `\n${line}` : line);
      for (let written = 0; written < bytes.length; ) {
        written += writeSync(descriptor, bytes, written);
        endsMidLine = written < bytes.length;
      }
    },
    // A file that was rotated, deleted or made read-only would go on taking lines through the old descriptor.
    refresh() {
      let fresh: number | undefined;
      try {
        fresh = openSync(path, FLAGS, OWNER_ONLY);
      } finally {
        close();
        descriptor = fresh;
      }
    },
  };
}

export function streamSink(stream: Writable, name: string): LogSink {
  let failure: Error | undefined;
  stream.on('error', (error) => {
    failure = error;
  });
  const refresh = () => {
    if (failure ?? stream.errored) throw failure ?? stream.errored;
    if (!stream.writable || stream.writableLength > MAX_UNREAD_BYTES)
      throw new Error('nothing is reading it');
  };
  return {
    name,
    refresh,
    write(line) {
      refresh();
      stream.write(line);
      refresh();
    },
    close: () => undefined,
  };
}
