import type { PostgresPool, PostgresPoolClient } from 'kysely';
import PQueue from 'p-queue';
import type { Query, QueryChannel, QueryReply } from './messages.js';

/** Lends the embedded database's one connection to one caller at a time, as Kysely's PostgreSQL dialect expects. */
export class SerialPool implements PostgresPool {
  readonly #channel: QueryChannel;
  readonly #turns = new PQueue({ concurrency: 1 });

  constructor(channel: QueryChannel) {
    this.#channel = channel;
  }

  connect(): Promise<PostgresPoolClient> {
    const query = async (sql: string, parameters: readonly unknown[]) => {
      const reply = await this.#channel.ask({ sql, parameters });
      if ('failure' in reply) throw Object.assign(new Error(reply.failure.message), reply.failure);
      return reply.result;
    };
    return new Promise((lend) => {
      // Kysely's type also covers cursors, which it uses only when configured with one.
      const turn = (release: () => void) => lend({ query, release } as PostgresPoolClient);
      void this.#turns.add(() => new Promise<void>(turn));
    });
  }

  /** Answers another process's query in a transaction that cannot write. */
  askReadOnly(query: Query): Promise<QueryReply> {
    return this.#turns.add(async () => {
      await this.#channel.ask({ sql: 'begin read only', parameters: [] });
      const reply = await this.#channel.ask(query);
      await this.#channel.ask({ sql: 'rollback', parameters: [] });
      return reply;
    });
  }

  async end(): Promise<void> {
    await this.#turns.onIdle();
    await this.#channel.close();
  }
}
