import { isObject, type JsonObject } from '../../../json/values.js';
import { type JsonType, keywordIn } from './keywords.js';

type Parts = readonly { readonly schema: JsonObject; readonly pointer: string }[];

export interface Bound {
  readonly keyword: string;
  /** 1 for a least value, -1 for a greatest. */
  readonly sign: 1 | -1;
  /** Infinite when nothing is stated. */
  readonly limit: number;
  readonly exclusive: boolean;
  /** `undefined` when nothing is stated. */
  readonly pointer?: string;
}

const SIZE_KEYWORDS = {
  string: ['minLength', 'maxLength'],
  array: ['minItems', 'maxItems'],
  object: ['minProperties', 'maxProperties'],
} as const;

/** The tightest lower and upper bound on a number, or on the size of a string, array or object. */
export function boundsOf(parts: Parts, type: JsonType): Bound[] {
  if (type === 'null' || type === 'boolean') return [];
  if (type === 'number' || type === 'integer') {
    return [numberBound(parts, 1, type === 'integer'), numberBound(parts, -1, type === 'integer')];
  }
  return SIZE_KEYWORDS[type].map((keyword, index) => {
    const sign = index === 0 ? 1 : -1;
    const open: Bound = { keyword, sign, limit: sign > 0 ? 0 : Number.POSITIVE_INFINITY, exclusive: false };
    return parts
      .flatMap(({ schema, pointer }): Bound[] => {
        const limit = keywordIn(schema, keyword);
        return limit === undefined ? [] : [{ ...open, limit, pointer: `${pointer}/${keyword}` }];
      })
      .reduce(tighterOf, open);
  });
}

/** Above zero when `first` lets less through than `second`, and zero when they are the same. */
export function compareTightness(first: Bound, second: Bound): number {
  if (first.limit === second.limit) return Number(first.exclusive) - Number(second.exclusive);
  return first.limit > second.limit ? first.sign : -first.sign;
}

export function isWithinBounds(parts: Parts, value: unknown): boolean {
  const [type, size] = measure(value);
  return boundsOf(parts, type).every(
    (bound) => compareTightness({ ...bound, limit: size, exclusive: false }, bound) >= 0,
  );
}

function measure(value: unknown): [JsonType, number] {
  if (typeof value === 'number') return ['number', value];
  if (typeof value === 'string') return ['string', [...value].length];
  if (Array.isArray(value)) return ['array', value.length];
  return isObject(value) ? ['object', Object.keys(value).length] : ['null', 0];
}

function numberBound(parts: Parts, sign: 1 | -1, whole: boolean): Bound {
  const [keyword, strict] =
    sign > 0 ? (['minimum', 'exclusiveMinimum'] as const) : (['maximum', 'exclusiveMaximum'] as const);
  const open: Bound = { keyword, sign, limit: -sign * Number.POSITIVE_INFINITY, exclusive: false };
  const stated = parts.flatMap(({ schema, pointer }) =>
    [keyword, strict].flatMap((key): Bound[] => {
      const limit = schema[key];
      // Draft 4 writes `exclusiveMinimum: true` beside `minimum`.
      const exclusive = key === strict || schema[strict] === true;
      return typeof limit === 'number' ? [{ ...open, limit, exclusive, pointer: `${pointer}/${key}` }] : [];
    }),
  );
  return stated.map((bound) => (whole ? toWholeNumber(bound) : bound)).reduce(tighterOf, open);
}

function toWholeNumber(bound: Bound): Bound {
  const { sign, limit, exclusive } = bound;
  const inward = exclusive ? Math.floor(sign * limit) + 1 : Math.ceil(sign * limit);
  return { ...bound, limit: sign * inward + 0, exclusive: false };
}

function tighterOf(first: Bound, second: Bound): Bound {
  return compareTightness(second, first) > 0 ? second : first;
}
