export interface Task<Result> {
  readonly run: () => Promise<Result>;
  /** How long it is likely to take, beside the others. */
  readonly weight: number;
}

/**
 * Runs tasks one after another, so that none adds to another's latency. A slow one keeps the next waiting only
 * for its share of `spareMs()`: however many hang, all are started while there is still time to wait for them.
 */
export async function inTurn<Result>(
  tasks: readonly Task<Result>[],
  spareMs: () => number,
): Promise<Result[]> {
  const started: Promise<Result>[] = [];
  let weightLeft = tasks.reduce((sum, { weight }) => sum + weight, 0);
  for (const { run, weight } of tasks) {
    const running = run();
    started.push(running);
    let timer: NodeJS.Timeout | undefined;
    const share = new Promise((resolve) => {
      timer = setTimeout(resolve, Math.max(0, (spareMs() * weight) / weightLeft));
    });
    await Promise.race([running, share]).finally(() => clearTimeout(timer));
    weightLeft -= weight;
  }
  return Promise.all(started);
}
