import { PACKAGE_OUTCOME_WORDS } from '../../../../scoring/findings/about-packages.js';
import { PACKAGE_OUTCOMES } from '../../../../scoring/observation/package.js';
import { START_UP_ALONE } from '../../../common/text/package-words.js';
import { figure } from '../../../common/text/wording.js';
import type { Stats } from '../../../store/queries/index.js';
import { PackagesStarted } from '../parts/bars.js';
import { Table } from '../parts/table.js';

export function Packages() {
  return (
    <>
      <p>
        When a run is asked to, it installs each listed package at the listed version, with none of its code
        running, and verifies its hash. It then starts the package in a sandbox: no network, none of the
        host's files or variables, and limits on time, memory, processes and output. A package that matches a
        record of malware is never started.
      </p>
      <p>
        The first try is exactly as the listing says, with made-up values for required inputs. If that fails,
        we add what the package's own error asks for, and record each try. Meanwhile we note the hosts that it
        looks up or dials, the programs that it starts, and the decoy credentials that it opens or echoes.
      </p>
      <p>{START_UP_ALONE}</p>
      <p>
        Each remote and package has a result of its own, and the best is the listing's score. What we saw of
        one says nothing of another. A package that did not start gets no score, because our made-up values or
        closed network may be the cause. Only one that no client could install counts as unreachable.
      </p>
    </>
  );
}

export function PackageOutcomes({ packages }: Pick<Stats, 'packages'>) {
  return (
    <>
      <h3 id="package-outcomes">What became of the packages</h3>
      <p>
        <PackagesStarted packages={packages} /> <a href="#packages">How we check a package</a>
      </p>
      <Table
        stack
        numbers={[2]}
        head={['Outcome', 'Meaning', 'Packages']}
        rows={PACKAGE_OUTCOMES.map((outcome) => [
          <code>{outcome}</code>,
          `It ${PACKAGE_OUTCOME_WORDS[outcome]}.`,
          figure(packages.outcomes[outcome]),
        ])}
      />
    </>
  );
}
