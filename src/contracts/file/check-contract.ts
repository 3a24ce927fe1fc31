import type { FileMistake } from '../../common/files/file-mistakes.js';
import type { JsonPath } from '../../common/files/line-finder.js';
import { mapStrings } from '../values/map-strings.js';
import { BUILT_IN_NAMES, placeholderNames } from '../values/placeholders.js';
import { checkAbsent, checkOneOf, checkTierName, checkUrl } from './check-servers.js';
import { assertsShape, assertsSomething, stepsOf } from './contract-parts.js';
import type { Call, Contract, ContractsFile, Expectation, ExpectedEvent, SideEffect } from './schema.js';

const OF_ONE_CALL = ['arguments', 'expect', 'eventually', 'every', 'save', 'sideEffects', 'events', 'parity'];

/** Where a part of a contract is, and the placeholders that have a value there. */
interface Place {
  readonly file: ContractsFile;
  readonly path: JsonPath;
  readonly names: ReadonlySet<string>;
}

/** The mistakes in a contract that its schema cannot see. */
export function* checkContract(
  contract: Contract,
  file: ContractsFile,
  path: JsonPath,
): Generator<FileMistake> {
  yield* checkOneOf(contract, ['tool', 'steps'], path);
  if (contract.skip !== undefined) return;
  if (contract.steps) {
    yield* checkAbsent(contract, OF_ONE_CALL, path, 'belongs in a step');
    yield* checkTierName(contract.tier, file, [...path, 'tier']);
  }
  const names = new Set(['unique']);
  const afterCall = (at: JsonPath): Place => ({
    file,
    path: at,
    names: new Set([...names, ...BUILT_IN_NAMES]),
  });
  for (const [index, step] of stepsOf(contract).entries()) {
    const at = contract.steps ? [...path, 'steps', index] : path;
    yield* checkCall(step, { file, path: at, names });
    for (const name of Object.keys(step.save ?? {})) {
      if (BUILT_IN_NAMES.some((builtIn) => builtIn === name)) {
        yield { path: [...at, 'save', name], problem: 'is a built-in name; choose another' };
      }
      names.add(name);
    }
    for (const [number, effect] of (step.sideEffects ?? []).entries()) {
      yield* checkSideEffect(effect, afterCall([...at, 'sideEffects', number]));
    }
    for (const [number, event] of (step.events ?? []).entries()) {
      yield* checkEvent(event, afterCall([...at, 'events', number]));
    }
  }
  for (const [index, call] of (contract.cleanup ?? []).entries()) {
    const at = [...path, 'cleanup', index];
    yield* checkCall(call, contract.steps ? { file, path: at, names } : afterCall(at));
  }
}

function* checkCall(call: Omit<Call, 'tool'>, place: Place): Generator<FileMistake> {
  const { file, path, names } = place;
  yield* checkTierName(call.tier, file, [...path, 'tier']);
  yield* checkPlaceholders({ arguments: call.arguments }, place);
  yield* checkPlaceholders({ expect: call.expect }, { ...place, names: new Set([...names, 'arguments']) });
  if (call.expect) yield* checkExpectation(call.expect, [...path, 'expect']);
  if (call.eventually === undefined) yield* checkAbsent(call, ['every'], path, 'needs eventually');
}

function* checkExpectation(expect: Expectation, path: JsonPath): Generator<FileMistake> {
  if (expect.status !== 'error')
    yield* checkAbsent(expect, expect.gone ? ['code'] : ['message', 'code'], path, 'needs status: error');
  else if (
    expect.message === undefined &&
    !assertsShape(expect) &&
    Object.keys(expect.values ?? {}).length === 0
  ) {
    yield {
      path,
      problem: 'an expected error must also assert its message or keys, or any error would pass',
    };
  }
  if (expect.gone === undefined) yield* checkAbsent(expect, ['marked'], path, 'needs gone');
  else {
    const others = [
      'status',
      'keys',
      'types',
      'values',
      'text',
      'contains',
      'lacks',
      'outputSchema',
      'check',
    ];
    yield* checkAbsent(expect, others, path, 'cannot stand beside gone, which allows an error or no result');
  }
  if ((expect.contains ?? expect.lacks ?? expect.gone) === undefined) {
    yield* checkAbsent(expect, ['in'], path, 'needs contains, lacks or gone');
  }
}

function* checkSideEffect(effect: SideEffect, place: Place): Generator<FileMistake> {
  const { path } = place;
  yield* checkOneOf(effect, ['tool', 'check'], path);
  yield* checkCall(effect, place);
  if (effect.check) yield* checkAbsent(effect, ['arguments', 'expect'], path, 'needs a tool');
  else if (!assertsSomething(effect.expect))
    yield { path, problem: 'needs an expect that asserts something' };
}

function* checkEvent(event: ExpectedEvent, place: Place): Generator<FileMistake> {
  const { file, path } = place;
  const { url } = event;
  yield* checkOneOf(event, ['tool', 'url'], path);
  yield* checkTierName(event.tier, file, [...path, 'tier']);
  yield* checkPlaceholders({ arguments: event.arguments, url, match: event.match }, place);
  if (url === undefined) return yield* checkAbsent(event, ['headers'], path, 'needs a url');
  yield* checkAbsent(event, ['arguments'], path, 'needs a tool');
  // Otherwise a server's reply could choose the host that we call.
  if (/^[^/]*\/\/[^/?]*\{\{/.test(url)) {
    yield { path: [...path, 'url'], problem: 'may have placeholders only in its path and query' };
  } else yield* checkUrl(url, [...path, 'url']);
}

function checkPlaceholders(parts: object, { path, names }: Place): FileMistake[] {
  const mistakes: FileMistake[] = [];
  const note = (text: string, at: JsonPath) => {
    for (const name of placeholderNames(text).filter((used) => !names.has(used))) {
      mistakes.push({
        path: at,
        problem: `{{${name}}} has no value here; there is ${[...names].join(', ')}`,
      });
    }
  };
  mapStrings(parts, note, path);
  return mistakes;
}
