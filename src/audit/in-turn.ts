/**
 * Runs tasks one after another, so that none adds to another's latency. A slow one keeps the next waiting only
 * for its share of `spareMs()`: however many hang, all are started while there is still time to wait for them.
 */
export async function inTurn<Result>(
  tasks: readonly (() => Promise<Result>)[],
  spareMs: () => number,
): Promise<Result[]> {
  const started: Promise<Result>[] = [];
  for (const [index, task] of tasks.entries()) {
    const running = task();
    started.push(running);
    let timer: NodeJS.Timeout | undefined;
    const share = new Promise((resolve) => {
      timer = setTimeout(resolve, Math.max(0, spareMs() / (tasks.length - index)));
    });
    await Promise.race([running, share]).finally(() => clearTimeout(timer));
  }
  return Promise.all(started);
}
