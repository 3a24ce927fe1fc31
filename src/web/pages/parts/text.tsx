import { visibleLine } from '../../../common/text/visible-text.js';
import { moment } from '../../../common/text/wording.js';
import { serverPagePath } from '../../paths.js';

const MAX_NAME_LENGTH = 200;
const SNIPPET_COLUMNS = 80;
const LONG_NAME = /([\w.]{28,})/;
const WORD_START = /(?<=[_.])(?=[^_.])|(?<=[a-z])(?=[A-Z])/;

/** A stranger's text: on one line, of bounded length, and isolated so that it cannot reorder the text around it. */
export function Theirs({ text, max }: { text: string; max?: number }) {
  return <bdi>{breakable(visibleLine(text, max))}</bdi>;
}

/** A stranger's identifier. */
export function Name({ text, max = MAX_NAME_LENGTH }: { text: string; max?: number }) {
  return <code>{breakable(visibleLine(text, max) || '(no name)')}</code>;
}

/** Our own wording, in which backticks mark code. */
export function Prose({ text }: { text: string }) {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}

export function Time({ at }: { at: string }) {
  return <time datetime={at}>{moment(at)}</time>;
}

export function ServerLink({ name, anchor = '' }: { name: string; anchor?: string }) {
  return (
    <a href={serverPagePath(name) + anchor}>
      <Theirs text={name} max={MAX_NAME_LENGTH} />
    </a>
  );
}

/** A stranger's address. Only a plain web address becomes a link, and its text is where it really leads. */
export function OutsideLink({ url }: { url: string }) {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    return <Name text={url} />;
  }
  return (
    <a href={parsed.href} rel="nofollow ugc noreferrer">
      {visibleLine(parsed.href.replace(/^https:\/\/|\/$/g, ''), MAX_NAME_LENGTH)}
    </a>
  );
}

/** Text to copy. It is a field because, without a script, only there can a keyboard select it and nothing else. */
export function Snippet({ text, label = 'Command to copy' }: { text: string; label?: string }) {
  // For browsers that cannot size a field to its content.
  const rows = text
    .split('\n')
    .reduce((sum, line) => sum + Math.ceil((line.length || 1) / SNIPPET_COLUMNS), 0);
  return (
    <textarea class="snippet" readonly rows={rows} spellcheck={false} aria-label={label}>
      {text}
    </textarea>
  );
}

/** Lets a name that is too long for a phone's line break between its words. */
function breakable(text: string) {
  return text
    .split(LONG_NAME)
    .flatMap((part, index) =>
      index % 2 === 0
        ? [part]
        : part.split(WORD_START).flatMap((word, at) => (at > 0 ? [<wbr />, word] : [word])),
    );
}
