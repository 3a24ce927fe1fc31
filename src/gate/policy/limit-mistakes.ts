import { win32 } from 'node:path';
import { linearMatcher } from '../../../json/patterns.js';
import { isObject } from '../../../json/values.js';
import type { FileMistake } from '../../common/files/file-mistakes.js';
import type { JsonPath } from '../../common/files/line-finder.js';
import { DATA, KEYWORD_SHAPES, NAMED_SCHEMAS } from '../../mcp/tool-call/keywords.js';
import { prepareSchema } from '../../mcp/tool-call/prepare-schema.js';
import type { Policy } from './policy.js';

const NOTES = new Set([
  '$schema',
  '$id',
  '$anchor',
  '$comment',
  'title',
  'description',
  'default',
  'examples',
]);

/** The parts of `arguments` and `paths` that could not be enforced as they are written. */
export function limitMistakes(policy: Policy): FileMistake[] {
  const inSchemas = Object.entries(policy.arguments ?? {}).flatMap(([tool, schema]) => {
    const path = ['arguments', tool];
    const prepared = prepareSchema(schema);
    const problem = prepared.kind === 'unusable' ? prepared.reason : prepared.gap;
    return problem === undefined ? keywordMistakes(schema, path) : [{ path, problem }];
  });
  const inFolders = Object.entries(policy.paths ?? {}).flatMap(([tool, limits]) =>
    Object.entries(limits).flatMap(([name, folders]) =>
      // Windows' test takes a leading slash too.
      folders.every(win32.isAbsolute)
        ? []
        : [{ path: ['paths', tool, name], problem: 'each folder must be an absolute path' }],
    ),
  );
  return [...inSchemas, ...inFolders];
}

/** JSON Schema ignores a keyword that it does not know, so a misspelt limit would let everything through. */
function keywordMistakes(schema: unknown, at: JsonPath): FileMistake[] {
  if (Array.isArray(schema)) return schema.flatMap((each, index) => keywordMistakes(each, [...at, index]));
  if (!isObject(schema)) return [];
  return Object.entries(schema).flatMap(([keyword, value]) => {
    const path = [...at, keyword];
    if (NOTES.has(keyword) || DATA.has(keyword)) return [];
    if (keyword === 'pattern') return patternMistakes(String(value), path);
    if (NAMED_SCHEMAS.has(keyword) && isObject(value)) {
      return Object.entries(value).flatMap(([name, member]) => [
        ...(keyword === 'patternProperties' ? patternMistakes(name, [...path, name]) : []),
        ...keywordMistakes(member, [...path, name]),
      ]);
    }
    return KEYWORD_SHAPES.has(keyword)
      ? keywordMistakes(value, path)
      : [{ path, problem: 'is not a keyword that assay enforces' }];
  });
}

function patternMistakes(pattern: string, path: JsonPath): FileMistake[] {
  const problem =
    'cannot be matched in linear time; leave out lookaround, backreferences and very large counts';
  return linearMatcher(pattern) ? [] : [{ path, problem }];
}
