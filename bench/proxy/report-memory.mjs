// Loaded into a measured process, to say when asked what it holds after a full collection.
process.on('message', () => {
  if (!globalThis.gc) throw new Error('start Node with --expose-gc');
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  process.send?.({ heldMb: (heapUsed + external) / 2 ** 20, residentMb: rss / 2 ** 20 });
});
process.channel?.unref();
