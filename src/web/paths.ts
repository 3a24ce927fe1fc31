export const SERVER_PARTS = [
  'history',
  'events',
  'corrections',
  'observation',
  'badge.svg',
  'feed.atom',
] as const;
export type ServerPart = (typeof SERVER_PARTS)[number];

/** A URL may hold these, but they would end a Markdown link or a shell's quotes. */
const ENDS_A_SNIPPET = /['()]/g;

/** A server's name in a path. `namespace/name` keeps its `/`; any other `/` is encoded. */
export function nameInPath(name: string): string {
  // Clients resolve `.` and `..` even when encoded. In every other name, `@` is written `%40`.
  if (name === '.' || name === '..') return `@${name}`;
  const encoded = encodeURIComponent(name.toWellFormed()).replace(
    ENDS_A_SNIPPET,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return /^\w[^/]*\/\w[^/]*$/.test(name) ? encoded.replace('%2F', '/') : encoded;
}

export function serverPagePath(name: string): string {
  return `/servers/${nameInPath(name)}`;
}

export function serverApiPath(name: string, part?: ServerPart): string {
  const path = `/v1/servers/${nameInPath(name)}`;
  // Without the closing slash, `x/history` would be a name.
  return part ? `${path}/${part}${name.includes('/') ? '' : '/'}` : path;
}
