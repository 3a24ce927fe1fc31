import { BaseSequencer } from 'vitest/node';

/** Files that are short to read and long to run. One that started last would leave the other cores idle. */
const LONGEST = [
  'src/pipeline/corpus-fleet',
  'src/store/silent-database',
  'src/pipeline/crashes',
  'src/web/pages',
  'src/pipeline/judging',
  'src/probes/run-probes',
  'src/pipeline/hostile-fleet',
  'walkthroughs',
  'registry/components',
  'src/proxy/long-streams',
  'src/store/embedded',
].map((name) => `/test/${name}.test.ts`);

/** Vitest knows how long files take only from an earlier run. On a clean checkout it goes by their size. */
export class LongestFirst extends BaseSequencer {
  async sort(files) {
    const sorted = await super.sort(files);
    const first = LONGEST.flatMap((end) => sorted.filter(({ moduleId }) => moduleId.endsWith(end)));
    return [...new Set([...first, ...sorted])];
  }
}
