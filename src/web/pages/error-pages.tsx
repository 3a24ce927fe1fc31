import type { MiddlewareHandler } from 'hono';
import { sentence } from '../../common/text/wording.js';
import { problemSchema } from '../api/schemas.js';
import { PROBLEM_TYPE } from '../http/problem.js';
import { SearchBox } from './home/search-form.js';
import { HTML_TYPE, renderPage } from './layout.js';

const FOR_PROGRAMS = /^\/(?:v1|v0|v0\.1|openapi\.json|mcp|healthz|metrics)(?:\/|$)/;

/** Turns an error response into an HTML page when the request was for a page. */
export const errorPages: MiddlewareHandler = async (c, next) => {
  await next();
  if (c.res.status < 400 || c.res.headers.get('content-type') !== PROBLEM_TYPE) return;
  if (FOR_PROGRAMS.test(c.req.path) || !['GET', 'HEAD'].includes(c.req.method)) return;

  const { status, title, detail } = problemSchema.parse(await c.res.json());
  const body = (
    <div class="lead">
      <p class="muted">Error {status}</p>
      <h1>{title}</h1>
      {/* A parameter's name keeps its case. */}
      <p>{status === 400 ? `This address has a mistake in it. ${detail}.` : sentence(detail)}</p>
      {status === 404 && (
        <form action="/">
          <SearchBox />
        </form>
      )}
      <p>
        <a href="/">See all servers</a>
      </p>
    </div>
  );
  // Hono carries the problem's other headers over, such as Retry-After.
  c.res = new Response(renderPage({ title, description: detail, body }), {
    status,
    headers: { 'content-type': HTML_TYPE },
  });
};
