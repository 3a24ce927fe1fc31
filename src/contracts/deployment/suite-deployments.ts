import { isHttpUrl } from '../../common/text/http-url.js';
import { callsOf, stepsOf } from '../file/contract-parts.js';
import type { Suite } from '../file/load-contracts.js';
import { NO_TIER } from '../file/schema.js';
import { Deployment, type DeploymentOptions, type TierName } from './deployment.js';

/** The server under test, with every tier's credentials read. Nothing is sent yet. */
export async function firstDeployment(suite: Suite, options: DeploymentOptions): Promise<Deployment> {
  const { file, folder, contracts } = suite;
  const events = contracts.flatMap(stepsOf).flatMap((step) => step.events ?? []);
  const urls = [file.openapi?.document, ...events.map(({ url }) => url)].flatMap((url) =>
    url && isHttpUrl(url) ? [url] : [],
  );
  const config = { server: file.server, tiers: file.tiers ?? {}, folder };
  return prepared(new Deployment(config, { ...options, urls, refusals: file.refusals ?? [] }), suite);
}

/** It has credentials of its own: none of the first deployment's are sent to it. */
export async function secondDeployment(
  suite: Suite,
  options: DeploymentOptions,
): Promise<Deployment | undefined> {
  const { parity, refusals = [] } = suite.file;
  if (!parity) return undefined;
  const config = { server: parity, tiers: parity.tiers ?? {}, folder: suite.folder };
  return prepared(new Deployment(config, { ...options, refusals }), suite);
}

/** The tiers that the tools are listed as: every one that the file defines or calls with. */
export function tiersInUse({ file, contracts }: Suite): TierName[] {
  const run = contracts.filter(({ skip }) => skip === undefined);
  const called = run.flatMap((contract) => callsOf(contract, file).map(({ tier }) => tier));
  const tiers = new Set([...called, ...Object.keys(file.tiers ?? {})]);
  return tiers.size === 0 ? [file.defaults?.tier] : [...tiers];
}

async function prepared(deployment: Deployment, { file }: Suite): Promise<Deployment> {
  await deployment.prepare([undefined, NO_TIER, ...Object.keys(file.tiers ?? {})]);
  return deployment;
}
