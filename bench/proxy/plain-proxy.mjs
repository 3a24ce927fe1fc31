// The baseline: a proxy that reads nothing, and pipes both ways over kept-alive connections.
import { Agent, createServer, request } from 'node:http';

const { host, hostname, port, pathname } = new URL(process.argv[2]);
const agent = new Agent({ keepAlive: true });

const server = createServer((incoming, outgoing) => {
  const options = {
    hostname,
    port,
    path: pathname,
    method: incoming.method,
    headers: { ...incoming.headers, host },
    agent,
  };
  const upstream = request(options, (answer) =>
    answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
  );
  incoming.pipe(upstream.on('error', () => outgoing.destroy()));
});
server.listen(0, '127.0.0.1', () => {
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(JSON.stringify({ url: `http://127.0.0.1:${address.port}/mcp` }));
});
