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

/** A name in a path. An ordinary one keeps its `/`; in any other it could pass for a sub-path or `..`. */
export function nameInPath(name: string): string {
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
