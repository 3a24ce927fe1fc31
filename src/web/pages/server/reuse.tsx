import type { Report } from '../../../../scoring/report.js';
import { serverApiPath, serverPagePath } from '../../paths.js';
import type { Section } from '../parts/sections.js';
import { Snippet } from '../parts/text.js';

/** The badge's snippet, and links to the server's API routes. */
export function reuseSection({ name }: Report, origin: string): Section {
  const badge = serverApiPath(name, 'badge.svg');
  const observation = serverApiPath(name, 'observation');
  const body = (
    <>
      <p class="labels">
        <img src={badge} alt="This server's badge" height="20" /> It is updated at each run. In Markdown:
      </p>
      <Snippet
        label="The badge in Markdown"
        text={`[![MCP assay](${origin}${badge})](${origin}${serverPagePath(name)})`}
      />
      <p>Recompute this report from what we observed:</p>
      <Snippet text={`curl -o observation.json '${origin}${observation}'\nassay replay observation.json`} />
      <p class="links">
        <a href={serverApiPath(name)}>Report as JSON</a>
        <a href={observation}>Observation</a>
        <a href={serverApiPath(name, 'history')}>History</a>
        <a href={serverApiPath(name, 'feed.atom')}>Feed of its alerts</a>
      </p>
    </>
  );
  return { id: 'badge', title: 'Badge and data', body };
}
