import pg from 'pg';

const CONNECT_TIMEOUT_MS = 10_000;

export function clientConfig(url: string): pg.ClientConfig {
  return { connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS, keepAlive: true };
}

export function createPool(url: string, max?: number): pg.Pool {
  // A dropped connection fails its next query; as an unheard event it would end the process.
  const ignore = () => undefined;
  return new pg.Pool({ ...clientConfig(url), max })
    .on('error', ignore)
    .on('connect', (client) => client.on('error', ignore));
}
