import { setImmediate as nextTurn } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createHttp } from '../../../src/net/index.js';
import { ByteBudget, ByteMeter } from '../../../src/pipeline/observing/byte-budget.js';
import { SharedProbes } from '../../../src/pipeline/observing/shared-probes.js';
import { createProber } from '../../../src/probes/index.js';
import { listenOnLoopback, mockServer } from '../../support/mock-server.js';

const [LIMIT, AT_ONCE] = [100, 10];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const meterUpTo = (limit) => new ByteMeter((total) => total <= limit);

describe('the byte budget', () => {
  it('reads every server whole, within its bound, and a small one only once', async () => {
    const anyChunks = fc.array(fc.oneof(fc.nat(3), fc.nat(60)), { maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(fc.array(anyChunks, { maxLength: 40, size: 'max' }), async (servers) => {
        const budget = new ByteBudget(LIMIT, AT_ONCE);
        const [held, reads, saves] = [servers.map(() => 0), servers.map(() => 0), []];
        const left = [...servers.entries()];
        async function readAndSave([index, chunks]) {
          const { value, release } = await budget.hold(async (meter) => {
            reads[index]++;
            for (const bytes of chunks) {
              await nextTurn();
              held[index] = 0;
              meter.add(bytes);
              held[index] = meter.bytes;
              expect(sum(held) - Math.max(...held)).toBeLessThanOrEqual(2 * LIMIT);
            }
            return meter.bytes;
          });
          expect(value).toBe(sum(chunks));
          expect(reads[index]).toBeLessThanOrEqual(value <= LIMIT / AT_ONCE ? 1 : 2);
          const saved = nextTurn().then(() => {
            held[index] = 0;
            release();
          });
          saves.push(saved);
          if (budget.isFull) await saved;
        }
        const takeTurns = async () => {
          while (left.length > 0) await readAndSave(left.shift());
        };
        await Promise.all(Array.from({ length: AT_ONCE }, takeTurns));
        await Promise.all(saves);
      }),
    );
  });

  it('makes a second large server wait before it is asked again, and lets a small one pass', async () => {
    const budget = new ByteBudget(LIMIT, AT_ONCE);
    const reads = [];
    const hold = (name, bytes) =>
      budget.hold(async (meter) => {
        reads.push(name);
        meter.add(bytes);
      });
    const first = await hold('first', 500);
    const second = hold('second', 500);
    await hold('small', 5);
    await nextTurn();
    expect(reads).toEqual(['first', 'second', 'small']);
    first.release();
    await second;
    expect(reads).toEqual(['first', 'second', 'small', 'second']);
  });

  it('gives back the room of a read that fails', async () => {
    const budget = new ByteBudget(LIMIT, AT_ONCE);
    const failing = async (meter) => {
      meter.add(500);
      throw new Error('broken');
    };
    await expect(budget.hold(failing)).rejects.toThrow('broken');
    expect((await budget.hold(async (meter) => meter.add(500) ?? 'read')).value).toBe('read');
  });
});

describe('counting bytes', () => {
  it('counts a compressed body at its full size', async () => {
    const body = gzipSync('x'.repeat(50_000));
    const server = await listenOnLoopback('127.0.0.1', 0, ({ send }) =>
      send(200, body, { 'content-encoding': 'gzip' }),
    );
    const [http, meter] = [createHttp({ allowPrivate: true, env: {} }), meterUpTo(Infinity)];
    onTestFinished(() => Promise.all([http.close(), server.close()]));
    await (await http.request(server.origin, { onBytes: (bytes) => meter.add(bytes) })).text();
    expect(meter.bytes).toBe(50_000);
  });

  it.each(['legacy', 'modern', 'sse'])('shares no probe of a %s server that found no room', async (era) => {
    const server = await mockServer({ era, tools: [{ name: 'a', icons: [{ src: 'x'.repeat(20_000) }] }] });
    const prober = createProber({ allowPrivate: true, hostRate: 0, env: {} });
    onTestFinished(prober.close);
    const remotes = [
      { type: era === 'sse' ? 'sse' : 'streamable-http', url: server.url, sharedOrigin: true },
    ];
    const targets = [1, 2, 3].map((serverId) => ({ serverId, host: '', remotes }));
    const probes = new SharedProbes(prober, targets);
    const meters = [5000, Infinity, Infinity].map(meterUpTo);

    const [, [whole]] = await Promise.all(
      [0, 1].map((index) => probes.endpointsOf(targets[index], meters[index])),
    );
    expect(meters[0].refused).toBe(true);
    expect(whole).toMatchObject({ probes: { tools: { state: 'ok' } } });

    const asked = server.requests.length;
    expect(await probes.endpointsOf(targets[2], meters[2])).toEqual([whole]);
    expect([server.requests.length, meters[2].bytes > 20_000]).toEqual([asked, true]);
  });
});
