import type { Report } from '../../scoring/report.js';
import type { Target } from '../mcp/index.js';
import { type ObserveOptions, observeTarget } from './observe-target.js';

/** Probes and scores one server. It needs no store, and calls none of the server's tools. */
export async function checkServer(target: Target | string, options: ObserveOptions = {}): Promise<Report> {
  const observation = await observeTarget(target, options);
  // Loaded only now, so that what only probes does not wait for the classifier to load.
  const { judge } = await import('../../scoring/index.js');
  return judge(observation);
}
