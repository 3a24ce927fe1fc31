import type { ListingInput } from '../../../../scoring/observation/listing.js';
import type { Report } from '../../../../scoring/report.js';
import { counted } from '../../../common/text/wording.js';
import { RiskTag, StatusMark, Tag } from '../parts/marks.js';
import type { Section } from '../parts/sections.js';
import { Facts } from '../parts/table.js';
import { Name, OutsideLink, Theirs, Time } from '../parts/text.js';

export function listingSection({
  listing,
  remotes,
  score,
  packages: checked = [],
}: Report): Section | undefined {
  if (!listing) return undefined;
  const { version, websiteUrl, repository, updatedAt, packages } = listing;
  const hasSeveral = remotes.length + checked.length > 1;
  const body = (
    <>
      <p class="muted">These are the publisher's own words, from the registry.</p>
      <Facts
        facts={{
          Version: version && <Theirs text={version} max={100} />,
          Updated: updatedAt && <Time at={updatedAt} />,
          Website: websiteUrl && <OutsideLink url={websiteUrl} />,
          Repository: repository && <OutsideLink url={repository.url} />,
        }}
      />
      {listing.remotes.length > 0 && <h3>Remotes</h3>}
      {remotes.length > 0 && hasSeveral && (
        <p class="muted">We score the best, and take risk over all of them.</p>
      )}
      {listing.remotes.map(({ url, type, headers, variables }) => (
        <div class="declared">
          <p class="labels">
            <Name text={url} max={300} />{' '}
            <Tag>
              <Theirs text={type} max={30} />
            </Tag>
            {hasSeveral && (
              <RemoteResult remote={remotes.find((remote) => remote.url === url)} isScored={score !== null} />
            )}
          </p>
          <Inputs kind="Header" inputs={headers} />
          <Inputs kind="URL variable" inputs={variables} />
        </div>
      ))}
      {packages.length > 0 && <h3>Packages</h3>}
      {packages.map(({ registryType, identifier, version, transport, environmentVariables }) => (
        <div class="declared">
          <p class="labels">
            <Name text={identifier} />{' '}
            {[version, registryType, transport].map(
              (text) =>
                text && (
                  <Tag>
                    <Theirs text={text} max={30} />
                  </Tag>
                ),
            )}
          </p>
          <Inputs kind="Variable" inputs={environmentVariables} />
        </div>
      ))}
    </>
  );
  return { id: 'listing', title: 'What the listing declares', body };
}

/** Only a live remote's score is shown, and only while the server itself has a score. */
function RemoteResult({ remote, isScored }: { remote?: Report['remotes'][number]; isScored: boolean }) {
  if (!remote) return null;
  return (
    <>
      <StatusMark status={remote.status} reason={remote.reason} />{' '}
      <span class="muted">
        {remote.status === 'live' && isScored && remote.score !== null && `score ${remote.score}, `}
        {remote.toolCount === null ? 'tools not seen' : counted(remote.toolCount, 'tool')}
      </span>{' '}
      {remote.capabilities && remote.risk && <RiskTag risk={remote.risk} />}
      {remote.capabilities?.map((capability) => (
        <Tag>{capability}</Tag>
      ))}
    </>
  );
}

function Inputs({ kind, inputs }: { kind: string; inputs: readonly ListingInput[] }) {
  if (inputs.length === 0) return null;
  return (
    <ul class="rows small">
      {inputs.map(({ name, description, isRequired, isSecret }) => (
        <li>
          {kind} <Name text={name} />{' '}
          <Tag tone={isRequired ? 'blue' : 'grey'}>{isRequired ? 'required' : 'optional'}</Tag>
          {isSecret && <Tag tone="violet">secret</Tag>}
          {description && (
            <p class="muted">
              <Theirs text={description} max={240} />
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}
