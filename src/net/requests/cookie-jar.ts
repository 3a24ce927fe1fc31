/** As much as common servers accept in one header. */
const MAX_HEADER_LENGTH = 8_000;
/** Repeated headers arrive joined with commas, and a date in `Expires` has a comma too. */
const BETWEEN_COOKIES = /, (?=[^\s;,=]+=)/;
const NAME_AND_VALUE = /^([\w!#$%&'*+.^`|~-]+)=([\x20-\x3a\x3c-\x7e]*)(?:;|$)/;

/** The cookies of one session, such as a load balancer's. Each goes back only to the origin that set it. */
export class CookieJar {
  readonly #byOrigin = new Map<string, ReadonlyMap<string, string>>();

  keep({ origin }: URL, setCookie: string | undefined): void {
    if (setCookie === undefined) return;
    const cookies = new Map(this.#byOrigin.get(origin));
    for (const cookie of setCookie.split(BETWEEN_COOKIES)) {
      const [, name, value] = NAME_AND_VALUE.exec(cookie) ?? [];
      if (name === undefined) continue;
      if (value) cookies.set(name, `${name}=${value}`);
      else cookies.delete(name);
    }
    if ([...cookies.values()].join('; ').length <= MAX_HEADER_LENGTH) this.#byOrigin.set(origin, cookies);
  }

  /** Adds the origin's cookies to the headers. A cookie that is there already stands. */
  addTo(headers: Readonly<Record<string, string>>, { origin }: URL): Readonly<Record<string, string>> {
    const cookies = this.#byOrigin.get(origin);
    if (!cookies?.size) return headers;
    const given = headers.cookie?.split(/; */) ?? [];
    const added = [...cookies].filter(([name]) => !given.some((pair) => pair.startsWith(`${name}=`)));
    return { ...headers, cookie: [...given, ...added.map(([, pair]) => pair)].join('; ') };
  }
}
