import type { Http, HttpResponse } from '../types.js';

const BODILESS_STATUSES = new Set([204, 205, 304]);

/** Gives `request` the shape of `fetch`. */
export function fetchThrough(request: Http['request']): Http['fetch'] {
  return async (input, init) => {
    const asked = new Request(input, init);
    const response = await request(asked.url, {
      method: asked.method,
      headers: Object.fromEntries(asked.headers),
      body: asked.body ? new Uint8Array(await asked.arrayBuffer()) : undefined,
      maxRedirects: asked.redirect === 'follow' ? undefined : 0,
      // The body of a token request holds a code or a client's secret.
      sameOrigin: asked.body !== null,
      // Not `asked.signal`, which stops following the caller's once `asked` is collected.
      signal: init?.signal ?? (input instanceof Request ? input.signal : undefined),
    });
    if (asked.redirect === 'error' && response.status >= 300 && response.status < 400) {
      response.discard();
      throw new TypeError(`unexpected redirect from ${new URL(asked.url).host}`);
    }
    return toResponse(response);
  };
}

function toResponse(response: HttpResponse): Response {
  const headers = new Headers();
  for (const [name, value = ''] of Object.entries(response.headers)) headers.set(name, value);
  // The body that the caller reads is decompressed.
  if (headers.has('content-encoding')) headers.delete('content-length');
  headers.delete('content-encoding');
  const body = BODILESS_STATUSES.has(response.status) ? null : toStream(response);
  if (!body) response.discard();
  const status = response.status > 599 ? 502 : response.status;
  return Object.defineProperty(new Response(body, { status, headers }), 'url', { value: response.url });
}

function toStream(response: HttpResponse): ReadableStream<Uint8Array> {
  const chunks = response.chunks()[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: () => response.discard(),
  });
}
