/** Where a log line came from. `user` and `host` are there only with `--log-identity`. */
export interface LineOrigin {
  /** `null` when the log does not say. */
  readonly server: string | null;
  readonly user?: string;
  readonly host?: string;
}

export interface ServerUse {
  readonly server: string | null;
  readonly users: string[];
  readonly hosts: string[];
  /** Tool calls that came to an end. */
  readonly calls: number;
  /** Requests of any method. */
  readonly refused: number;
}

export interface RefusedRequests {
  readonly server: string | null;
  /** The tool, or the method of a request that is not a tool call. */
  readonly subject: string | null;
  readonly reason: string;
  readonly user: string | null;
  readonly count: number;
}

/** Counts which servers are in use, by whom, and what was refused. */
export class FleetTally {
  readonly #servers = new Map<string | null, { users: Set<string>; hosts: Set<string>; calls: number }>();
  readonly #refused = new Map<string, RefusedRequests>();

  addLine({ server, user, host }: LineOrigin, endsCall: boolean): void {
    const use = this.#servers.get(server) ?? { users: new Set(), hosts: new Set(), calls: 0 };
    this.#servers.set(server, use);
    if (user !== undefined) use.users.add(user);
    if (host !== undefined) use.hosts.add(host);
    if (endsCall) use.calls++;
  }

  addBlock({ server, user }: LineOrigin, subject: string | null, reason: string): void {
    const key = JSON.stringify([server, subject, reason, user]);
    const count = (this.#refused.get(key)?.count ?? 0) + 1;
    this.#refused.set(key, { server, subject, reason, user: user ?? null, count });
  }

  /** Each list has the most frequent first. */
  summary(): { servers: ServerUse[]; refused: RefusedRequests[] } {
    const refused = [...this.#refused.values()].sort((one, other) => other.count - one.count);
    const servers = [...this.#servers].map(([server, { users, hosts, calls }]) => ({
      server,
      users: [...users].sort(),
      hosts: [...hosts].sort(),
      calls,
      refused: refused.reduce((sum, each) => sum + (each.server === server ? each.count : 0), 0),
    }));
    return { servers: servers.sort((one, other) => other.calls - one.calls), refused };
  }
}
