import type { LabelOverride, Report } from '../../../scoring/report.js';
import { unusedOverrideWords } from '../../common/files/overrides-file.js';
import type { Context } from '../context.js';

export function warnOfUnusedOverrides(
  overrides: readonly LabelOverride[],
  reports: readonly Report[],
  context: Context,
): void {
  const used = reports.flatMap((report) => report.overrides);
  for (const override of overrides) {
    const isUsed = used.some(
      ({ server, toolDigest }) => server === override.server && toolDigest === override.toolDigest,
    );
    if (!isUsed) context.warn(unusedOverrideWords(override));
  }
}
