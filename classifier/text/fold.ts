/** Chinese characters, kana and Hangul syllables. */
export const CJK = /[\u3041-\u30FF\u3400-\u9FFF\uAC00-\uD7A3]/;

const PLAIN_MARKS = new Map([
  ...pairs('€£¥₩₽¢￥', '$$$$$$$'),
  ...pairs('。！？，；：（）【】–—•', '.!?,;:()[]---'),
]);

/** A token as the lexicons spell it: in lower case, without accents or "'s", and with plain marks. */
export function fold(token: string): string {
  const lower = token.toLowerCase();
  if (/^\w+$/.test(lower) || CJK.test(lower)) return lower;
  const bare = lower.normalize('NFD').replace(/[\u0300-\u036F]|['’]s$/g, '');
  return PLAIN_MARKS.get(lower) ?? bare.replace('’', "'");
}

function pairs(marks: string, plain: string): [string, string][] {
  return [...marks].map((mark, at) => [mark, plain.charAt(at)]);
}
