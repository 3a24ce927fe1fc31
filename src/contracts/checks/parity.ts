import type { JsonObject } from '../../../json/values.js';
import { nameList } from '../../../scoring/quote.js';
import type { Deployment } from '../deployment/deployment.js';
import { errorInside } from '../deployment/error-inside.js';
import type { ContractsFile } from '../file/schema.js';
import type { ParityCheck } from '../report.js';
import { shown } from '../values/matching.js';
import { WHOLE } from '../values/paths.js';
import { type ShapeEntry, shapeOf } from '../values/shape.js';
import type { Frame } from './context.js';

type Shape = ReadonlyMap<string, ShapeEntry>;

/** Repeats a call on the second deployment, and compares keys and types with `value`. */
export async function checkParity(
  second: Deployment,
  call: { readonly tool: string; readonly args: JsonObject; readonly value: unknown },
  { tier, timeout }: Frame,
  { parity }: ContractsFile,
): Promise<ParityCheck> {
  const reply = await second.call(call.tool, call.args, tier, timeout);
  if (reply.kind === 'none') {
    const { outcome, message: detail } = reply.problem;
    if (outcome === 'write_blocked') return { state: 'not_compared', detail };
    return {
      state: outcome === 'tool_missing' || outcome === 'invalid_result' ? 'different' : 'unavailable',
      detail,
    };
  }
  if (reply.kind === 'error' || (reply.error && errorInside(call.value) === undefined)) {
    const isDown = reply.refusedBy !== undefined || (reply.error?.httpStatus ?? 0) >= 500;
    return { state: isDown ? 'unavailable' : 'different', detail: `it failed there: ${shown(reply.text)}` };
  }
  const [here, there] = [shapeOf(call.value), shapeOf(reply.value)];
  const isCompared = (path: string) => !parity?.ignore?.some((ignored) => isUnder(path, ignored));
  const differences = Object.entries({
    'only here': onlyIn(here, there).filter(isCompared),
    'only there': onlyIn(there, here).filter(isCompared),
    'of another type there': [...here.keys()].filter(
      (path) => isCompared(path) && typesDiffer(here, there, path),
    ),
  }).flatMap(([lead, paths]) => (paths.length > 0 ? [`${lead}: ${nameList(paths)}`] : []));
  return differences.length === 0
    ? { state: 'same' }
    : { state: 'different', detail: differences.join('; ') };
}

/** Keys that the other side lacks, although it has the object that holds them. An empty list lacks nothing. */
function onlyIn(shape: Shape, other: Shape): string[] {
  return [...shape]
    .filter(
      ([path, { parent, isItem }]) =>
        !isItem && !other.has(path) && other.get(parent ?? WHOLE)?.types.has('object'),
    )
    .map(([path]) => path);
}

/** Whether a field is `null` depends on the data, which the two deployments don't share. */
function typesDiffer(here: Shape, there: Shape, path: string): boolean {
  const [one, other] = [here, there].map((shape) =>
    [...(shape.get(path)?.types ?? [])]
      .filter((type) => type !== 'null' || path === WHOLE)
      .sort()
      .join(),
  );
  return Boolean(one && other) && one !== other;
}

function isUnder(path: string, ignored: string): boolean {
  return path === ignored || (path.startsWith(ignored) && /[.[]/.test(path.charAt(ignored.length)));
}
