import { type Carried, type EarlierVisit, visitDigests } from '../../../scoring/observation/carried.js';
import { NOT_ATTEMPTED, voidsObservation } from '../../../scoring/observation/probe-result.js';
import type { ProbeId, Probes } from '../../../scoring/observation/probes.js';
import { LIST_PROBES } from '../../../scoring/observation/read-list.js';
import { type ConnectOptions, connect, type HttpTarget } from '../../mcp/index.js';
import { PROBE_TABLE } from '../probe-table.js';
import { type ProbeSetting, runProbes, withoutVolatile } from './run-probes.js';

const IN_ORDER = Object.keys(PROBE_TABLE) as ProbeId[];
/** All that can show a change comes before the requests that a firewall may see as an attack. */
const UP_TO_CARDS = new Set(IN_ORDER.slice(0, IN_ORDER.indexOf('cards') + 1));
const LISTS = new Set<ProbeId>(LIST_PROBES);
/** The host was not reached, so no other era or transport would do better. */
const NO_CONNECTION = ['dns', 'tls', 'refused'];

export interface QuietResult {
  readonly probes: Probes;
  /** These were left out, because the earlier results stand. The caller fills them in. */
  readonly carried?: Carried;
}

/** Asks a server that was seen before only for what can show a change, and for the rest if one shows. */
export async function probeQuietly(
  target: HttpTarget,
  setting: ProbeSetting,
  earlier: EarlierVisit,
): Promise<QuietResult> {
  const { era, transport = target.transport } = earlier;
  const skipped = new Set(earlier.carried.flatMap(({ probes }) => probes));
  let carried: Carried | undefined;
  let mustStartAgain = false;

  const probes = await runProbes(
    { ...target, transport },
    { ...setting, era },
    async (run, { probes: found }, options) => {
      await run((id) => id === 'cards' || (UP_TO_CARDS.has(id) && !skipped.has(id)), earlier.cardUrls);
      const { connection, content } = visitDigests(withoutVolatile(found));
      if (connection === earlier.connection && content === earlier.content) {
        if (skipped.size > 0) carried = earlier.carried;
        return run((id) => !UP_TO_CARDS.has(id) && !skipped.has(id));
      }
      // The era and the transport were assumed, and a server that has changed may have left them.
      if (era && isWorthAskingAgain(found)) {
        mustStartAgain = connection !== earlier.connection || (await speaksModern(target, options));
        if (mustStartAgain) return;
      }
      if (found.cards.state === 'ok') found.cards = NOT_ATTEMPTED;
      await run((id) => !LISTS.has(id));
    },
  );
  return mustStartAgain ? { probes: await runProbes(target, setting) } : { probes, carried };
}

function isWorthAskingAgain(probes: Probes): boolean {
  const { handshake } = probes;
  if (handshake.state === 'failed' && NO_CONNECTION.includes(handshake.cause)) return false;
  return !Object.values(probes).some((result) => result.state === 'failed' && voidsObservation(result));
}

async function speaksModern(target: HttpTarget, options: ConnectOptions): Promise<boolean> {
  const client = await connect(target, { ...options, era: 'modern' }).catch(() => undefined);
  await client?.close();
  return client !== undefined;
}
