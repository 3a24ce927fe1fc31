import { visibleLine } from '../../../common/text/visible-text.js';
import { moment } from '../../../common/text/wording.js';
import { serverPagePath } from '../../paths.js';

const MAX_NAME_LENGTH = 200;

/** A stranger's text: on one line, of bounded length, and isolated so that it cannot reorder the text around it. */
export function Theirs({ text, max }: { text: string; max?: number }) {
  return <bdi>{visibleLine(text, max)}</bdi>;
}

/** A stranger's identifier. */
export function Name({ text, max = MAX_NAME_LENGTH }: { text: string; max?: number }) {
  return <code>{visibleLine(text, max) || '(no name)'}</code>;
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

/** Text to copy. One click selects all of it. */
export function Snippet({ text }: { text: string }) {
  return (
    <pre>
      <code>{text}</code>
    </pre>
  );
}
