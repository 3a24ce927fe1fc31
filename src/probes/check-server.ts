import { judge } from '../../scoring/index.js';
import type { Report } from '../../scoring/report.js';
import type { Target } from '../mcp/index.js';
import { type ObserveOptions, observeTarget } from './observe-target.js';

/** Probes and scores one server. It needs no store, and calls none of the server's tools. */
export async function checkServer(target: Target | string, options: ObserveOptions = {}): Promise<Report> {
  return judge(await observeTarget(target, options));
}
