export interface Query {
  readonly sql: string;
  readonly parameters: readonly unknown[];
}

export interface QueryResult {
  readonly rows: unknown[];
  readonly command: string;
  readonly rowCount: number;
}

/** An error as plain data, so that it can cross a thread or a socket. */
export interface QueryFailure {
  readonly message: string;
  readonly code?: string;
  readonly severity?: string;
}

export type QueryReply = { readonly result: QueryResult } | { readonly failure: QueryFailure };

/** One connection to the embedded database: the engine in this process, or a socket to the process that has it. */
export interface QueryChannel {
  ask(query: Query): Promise<QueryReply>;
  close(): Promise<void>;
}
