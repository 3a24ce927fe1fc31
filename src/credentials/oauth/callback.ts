import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, InputError, messageOf } from '../../common/errors.js';

const HOST = '127.0.0.1';
const PATH = '/callback';

/** Where the browser comes back to (RFC 8252, section 7.3). */
export interface Callback {
  readonly url: string;
  /** The query of the first request that carries our `state`. Other requests get an error, and we keep waiting. */
  readonly answer: Promise<URLSearchParams>;
  close(): void;
}

export async function listenForCallback(state: string, port = 0): Promise<Callback> {
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve) => {
    server.on('request', (request, response) => {
      const url = URL.parse(request.url ?? '', `http://${HOST}`);
      if (url?.pathname !== PATH) return reply(response, 404, 'Not found.');
      if (url.searchParams.get('state') !== state) {
        return reply(response, 400, 'This is not the sign-in that assay is waiting for.');
      }
      response.once('close', () => resolve(url.searchParams));
      reply(response, 200, 'You can close this tab. The terminal shows how the sign-in went.');
    });
  });
  await once(server.listen(port, HOST), 'listening').catch((error: unknown) => {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new InputError(`cannot listen on port ${port}: ${cause}`, { cause: error });
  });
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}${PATH}`,
    answer,
    close: () => server.close().closeAllConnections(),
  };
}

function reply(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store' });
  response.end(`${text}\n`);
}
