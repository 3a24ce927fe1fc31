import { createHash } from 'node:crypto';

/** The part of a server's name before the slash. One publisher's tools resemble each other, so they stay together. */
export function publisherOf(server: string): string {
  return (server.split('/')[0] ?? '').toLowerCase();
}

/** A fixed third of all publishers, whose tools are never read or tuned on. A change would put tools that were tuned on in the test set. */
export function isHeldOut(server: string): boolean {
  return createHash('sha256').update(publisherOf(server)).digest().readUInt32BE(0) % 3 === 0;
}
