import type { ListedPackage } from '../../../../scoring/observation/listing.js';
import type { PackageReport, Report } from '../../../../scoring/report.js';
import {
  outcomeSentence,
  type PackageRow,
  packageRows,
  packageTitle,
  START_UP_ALONE,
} from '../../../common/text/package-words.js';
import { spelledOut } from '../../../common/text/wording.js';
import { RiskTag, Tag } from '../parts/marks.js';
import { FirstFew, type Section } from '../parts/sections.js';
import { Facts } from '../parts/table.js';
import { Name, Snippet } from '../parts/text.js';
import { packageCheckCommand } from './check-command.js';

const PACKAGES_AT_FIRST = 3;
const ITEMS_AT_FIRST = 8;

export function packagesSection(report: Report): Section | undefined {
  const { packages: checked = [], listing } = report;
  const listed = listing?.packages ?? [];
  const unchecked = listed.filter(
    ({ registryType, identifier }) =>
      !checked.some((one) => one.type === registryType && one.identifier === identifier),
  );
  const cards = [
    ...checked.map((one) => <CheckedPackage one={one} report={report} />),
    ...unchecked.map((one) => <UncheckedPackage one={one} />),
  ];
  if (cards.length === 0) return undefined;
  const body = (
    <>
      <p class="muted">
        {checked.some(({ tries }) => tries.length > 0) && `${START_UP_ALONE} `}
        <a href="/methodology#packages">How we check a package</a>
      </p>
      <FirstFew items={cards} limit={PACKAGES_AT_FIRST} render={(shown) => <>{shown}</>} />
    </>
  );
  return { id: 'packages', title: 'Packages', count: cards.length, body };
}

function CheckedPackage({ one, report }: { one: PackageReport; report: Report }) {
  const { type, identifier, version, outcome, risk, capabilities } = one;
  const rows = packageRows(one, report).map((row) => [row.label, <RowValue row={row} />]);
  return (
    <div class="declared package">
      <p class="labels">
        <Name text={packageTitle(one)} max={300} /> <Tag tone={toneOf(one)}>{spelledOut(outcome)}</Tag>
        {risk && <RiskTag risk={risk} />}
        {capabilities?.map((capability) => (
          <Tag>{capability}</Tag>
        ))}
      </p>
      <p>{outcomeSentence(one, report)}</p>
      <Facts facts={Object.fromEntries(rows)} />
      {outcome !== 'known_malware' && <OwnCheck listed={{ registryType: type, identifier, version }} />}
    </div>
  );
}

/** Grey for a failure that may come from our sandbox. */
function toneOf({ outcome, status }: PackageReport) {
  if (outcome === 'started') return 'blue';
  return outcome === 'known_malware' || status === 'unreachable' ? 'red' : 'grey';
}

function UncheckedPackage({ one }: { one: ListedPackage }) {
  return (
    <div class="declared package">
      <p class="labels">
        <Name text={`${one.registryType}:${one.identifier} ${one.version ?? ''}`} max={300} />{' '}
        <Tag>not run</Tag>
      </p>
      <p>We did not install or start it, so its tools, its behaviour and its supply chain are unknown.</p>
      <OwnCheck listed={one} />
    </div>
  );
}

function OwnCheck({ listed }: { listed: Parameters<typeof packageCheckCommand>[0] }) {
  const command = packageCheckCommand(listed);
  if (!command) return null;
  return (
    <>
      <p class="small muted">To check it yourself, in a sandbox with no network and none of your files:</p>
      <Snippet text={command} />
    </>
  );
}

function RowValue({ row: { label, text, items, verbatim, isToCopy } }: { row: PackageRow }) {
  const list = (shown: readonly string[]) => (
    <ul>
      {shown.map((item) => (
        <li>
          <bdi>{item}</bdi>
        </li>
      ))}
    </ul>
  );
  return (
    <>
      {text && (
        <p>
          <bdi>{text}</bdi>
        </p>
      )}
      {items && <FirstFew items={items} limit={ITEMS_AT_FIRST} render={list} />}
      {verbatim &&
        (isToCopy ? (
          <Snippet text={verbatim} label={label} />
        ) : (
          <pre>
            <code>{verbatim}</code>
          </pre>
        ))}
    </>
  );
}
