import { isObject, type JsonObject, textOf } from '../../../json/values.js';

const MAX_ERROR_LENGTH = 300;
const MAX_REMARK_LENGTH = 160;
const BEGINS_AS_ERROR = new RegExp(
  `^\\W*(?:${[
    '(?:\\w+ ){0,2}\\w*(?:error|exception)(?: \\(?-?\\d+\\)?)? ?:',
    '(?:an )?error (?:\\w+ing|while|occurred)\\b',
    '(?:failed|unable) to\\b',
    '(?:http )?[45]\\d\\d:? (?:bad|unauthori[sz]ed|payment|forbidden|not|too many|internal|service|gateway)\\b',
    '(?:unauthori[sz]ed|unauthenticated|forbidden|not found|internal server error)(?:$|[.:!,]| -)',
    '(?:access|permission) denied',
    '(?:you are )?not (?:authori[sz]ed|authenticated|allowed|permitted)\\b',
    'authentication (?:is )?(?:required|failed)',
    '(?:invalid|missing|expired) (?:api key|token|credentials)',
    'insufficient (?:permission|privilege|scope)',
  ].join('|')})`,
  'i',
);
/** The keys that say how a call went, as against what it found. */
export const STATUS_KEY = /^(?:ok|success|errors?|status(?:_?code)?|code|message|detail)$/i;

/** The text of a value that reports an error without `isError`. A document that only mentions an error is not one. */
export function errorInside(value: unknown): string | undefined {
  if (typeof value === 'string')
    return BEGINS_AS_ERROR.test(value.slice(0, MAX_ERROR_LENGTH)) ? value : undefined;
  if (!isObject(value)) return undefined;
  const { error, errors, data, ok, success, status, statusCode } = value;
  const isBare = holdsNoData(value);
  const signs = [
    isObject(error) ? Object.keys(error).length > 0 : Boolean(error),
    ok === false || success === false || status === 'error',
    Array.isArray(errors) && errors.length > 0 && (isBare || data === null),
    isBare && [status, statusCode].some((code) => typeof code === 'number' && code >= 400),
    isBare && errorInside(remarkIn(value)) !== undefined,
  ];
  return signs.includes(true) ? JSON.stringify(value) : undefined;
}

/** One short sentence with no data beside it. In anything more, the words may be the data's own. */
export function remarkIn(value: unknown): string | undefined {
  const isBare = isObject(value) && holdsNoData(value);
  const text = textOf(isBare ? (value.message ?? value.detail) : value)?.trim();
  return text !== undefined && text.length <= MAX_REMARK_LENGTH && !/\n|[.!?] /.test(text) ? text : undefined;
}

function holdsNoData(value: JsonObject): boolean {
  return Object.keys(value).every((key) => STATUS_KEY.test(key));
}
