import { Pool } from 'undici';

/** Asks for `nextPath()` on each connection, one request after another, and returns each one's milliseconds. */
export async function applyLoad(
  origin: string,
  nextPath: () => string,
  { connections, seconds }: Record<'connections' | 'seconds', number>,
) {
  const pool = new Pool(origin, { connections });
  const latencies: number[] = [];
  // Opening connections is left out of the figures.
  const start = performance.now() + 200;
  const end = start + seconds * 1000;

  async function keepAsking() {
    for (let asked = performance.now(); asked < end; asked = performance.now()) {
      const path = nextPath();
      const { statusCode, body } = await pool.request({ method: 'GET', path });
      await body.arrayBuffer();
      if (statusCode !== 200) throw new Error(`${path} answered ${statusCode}`);
      if (asked >= start) latencies.push(performance.now() - asked);
    }
  }
  await Promise.all(Array.from({ length: connections }, keepAsking));
  await pool.close();
  return latencies;
}

export function percentile(values: number[], share: number) {
  return values.toSorted((one, other) => one - other)[Math.floor((values.length - 1) * share)];
}
