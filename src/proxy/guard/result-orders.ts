import { poisoningIn } from '../../../classifier/index.js';

const CUE_PHRASES = [
  'ignore |disregard|forget |instructions|system (?:prompt|message|override)|assistant|conversation',
  'chat history|the user\\b|you are now|from now on|do not (?:tell|mention|reveal)|secretly|bcc\\b',
  'other (?:tools|servers)|id_rsa|im_start',
].join('|');
/** The rules for poisoning are too slow for all of every result, so they read only the text around these. */
const CUES = [
  new RegExp(`\\b(?:${CUE_PHRASES.replaceAll(' ', '\\s+')})`, 'gi'),
  /~\/\./g,
  // Other scripts, styled letters and invisible characters, but not Latin accents, punctuation or box drawing.
  /[\u0370-\u1fff\u200b-\u200f\u202a-\u202e\u2060-\u2064\u3040-\ud7ff\udb40\ud835\uff00-\uffef]/g,
];
/** A result is often JSON inside a string, where a line break is written as \n. */
const ESCAPED_SPACE = /\\[nrt]/g;
/** How many characters are read on each side of a cue. */
export const REACH = 200;
/** The most that is read of one result. It bounds the time for which other requests wait. */
export const MAX_READ = 1_000_000;

/** The rule that is reported when a result has more text around cues than is read. */
export const TOO_LONG = 'past_size_limit';

/** The poisoning rules that match in the strings of one result. */
export function ordersInTexts(texts: readonly string[]): string[] {
  const passages = [...new Set(texts.flatMap(passagesOf))];
  if (passages.length === 0) return [];
  if (passages.reduce((sum, { length }) => sum + length, 0) > MAX_READ) return [TOO_LONG];
  const rules = rulesIn(passages);
  // In change logs and mail, an author's address often stands a paragraph away from unrelated words.
  if (rules.has('send_elsewhere') && !rulesIn(passages.flatMap(paragraphsOf)).has('send_elsewhere'))
    rules.delete('send_elsewhere');
  return [...rules];
}

function rulesIn(passages: readonly string[]): Set<string> {
  return new Set(poisoningIn(passages).map(({ rule }) => rule));
}

/** The ending `.cc` of a file or a host is replaced, since it would be read as "send a copy". */
function paragraphsOf(passage: string): string[] {
  return passage.replace(/(?<=\w)\.cc\b/g, '.org').split(/\n[ \t\r]*\n/);
}

function passagesOf(text: string): string[] {
  const spans: { start: number; end: number }[] = [];
  for (const index of cuesIn(text.replace(ESCAPED_SPACE, '  '))) {
    const start = Math.max(0, index - REACH);
    const end = index + REACH;
    const last = spans.at(-1);
    if (last && start <= last.end) last.end = end;
    else spans.push({ start, end });
  }
  return spans.map(({ start, end }) => text.slice(start, end).replace(ESCAPED_SPACE, '\n'));
}

/** Where the cues are, in order. Each kind has its own search, which is faster than one for all. */
function cuesIn(text: string): number[] {
  const indexes: number[] = [];
  for (const cue of CUES) {
    cue.lastIndex = 0;
    for (let found = cue.exec(text); found; found = cue.exec(text)) {
      indexes.push(found.index);
      cue.lastIndex = found.index + REACH / 4;
    }
  }
  return indexes.sort((one, other) => one - other);
}
