import * as pages from '../../src/catalog/api-pages.js';
import * as fetching from '../../src/catalog/fetch-page.js';
import { MAX_OPENING_PROBLEMS, MAX_PENDING_CHARACTERS } from '../../src/catalog/file-pages.js';
import { MAX_RESERVE_CHARACTERS } from '../../src/catalog/latest-entries.js';
import { MAX_NAME_LENGTH, MAX_ROW_BYTES, MAX_ROW_DEPTH } from '../../src/catalog/read-row.js';
import * as listing from '../../src/catalog/to-listing.js';
import { figure } from '../../src/common/text/wording.js';
import * as mcp from '../../src/mcp/limits.js';
import { MAX_ENCODINGS } from '../../src/net/bodies/decompress.js';
import * as net from '../../src/net/limits.js';
import { MAX_SLOWDOWN } from '../../src/net/pacing/pacer.js';
import { TRIES as ALERT_TRIES } from '../../src/pipeline/alerts/deliver-alerts.js';
import { MAX_BYTES_IN_FLIGHT } from '../../src/pipeline/observing/observer.js';
import { JUMPS, MOST_INSTALLS, SILENT_HOSTS } from '../../src/pipeline/outage.js';
import { MAX_FILE_BYTES as MAX_OPT_OUT_BYTES } from '../../src/pipeline/planning/opt-outs.js';
import { DELIVERABLE_FOR_MS } from '../../src/store/alerts/alert-outbox.js';
import { TRIES as JOB_TRIES } from '../../src/store/jobs/jobs.js';
import { MAX_MATCHES } from '../../src/store/queries/lookup.js';
import { MAX_PAGE_SIZE } from '../../src/store/queries/paging.js';
import { MAX_COUNTED } from '../../src/store/queries/search-matches.js';
import { MAX_DESCRIPTION_LENGTH, MAX_TOOLS } from '../../src/store/search/entry.js';
import { MAX_QUERY_WORDS } from '../../src/store/search/text-query.js';
import { MAX_VALUE_LENGTH } from '../../src/web/api/parameters.js';
import { MAX_SEARCH_LENGTH } from '../../src/web/api/search-query.js';
import { MAX_BATCH, MAX_BODY_KB } from '../../src/web/api/search-routes.js';
import { MAX_BODY_BYTES as MAX_MCP_BYTES } from '../../src/web/mcp/handler.js';
import { bytes, code, duration, limitsPage } from './markdown.js';

const BAD_ROW = 'The row is reported and skipped.';
const BREAKS_OFF = 'The reading breaks off, and nobody is delisted.';
const HELD = 'The run is held.';
const KEPT = 'Their servers keep their last reports.';

const characters = (count: number) => `${figure(count)} characters`;
const fails = (cause: string) => `It fails as ${code(cause)}.`;
const atLeast = (count: number, share: number) => `${count} or more, if that is at least ${share * 100}%`;
const JUMP = JUMPS.map(({ hosts, share }) => atLeast(hosts, share)).join('; or ');

export const CENSUS_PAGES: Readonly<Record<string, string>> = {
  'docs/census/limits.md': limitsPage('Limits of a census', {
    Registries: [
      ["A server's name", characters(MAX_NAME_LENGTH), BAD_ROW],
      ['A row', `${bytes(MAX_ROW_BYTES)}, nested ${MAX_ROW_DEPTH} deep`, BAD_ROW],
      ['A row in a file', characters(MAX_PENDING_CHARACTERS), 'The file is refused.'],
      ['Bad rows before the first good one in a file', figure(MAX_OPENING_PROBLEMS), 'The file is refused.'],
      ["A remote's URL", characters(listing.MAX_URL_LENGTH), 'The remote is dropped, with a warning.'],
      [
        'One listing',
        `${listing.MAX_REMOTES} remotes, ${listing.MAX_PACKAGES} packages and ${listing.MAX_WARNINGS} warnings`,
        'The rest are dropped.',
      ],
      ['A page', `${bytes(net.DEFAULT_MAX_BYTES)} and ${duration(pages.DEFAULT_TIMEOUT_MS)}`, BREAKS_OFF],
      ['Tries of a page after a temporary failure', figure(fetching.MAX_TRIES), BREAKS_OFF],
      ["A registry's `Retry-After`", duration(fetching.MAX_RETRY_AFTER_MS), BREAKS_OFF],
      ['A registry', `${figure(pages.MAX_PAGES)} pages and ${figure(pages.MAX_ROWS)} rows`, BREAKS_OFF],
      [
        'Rows of servers that have only `isLatest: false` so far',
        characters(MAX_RESERVE_CHARACTERS),
        'Further ones are bad rows, unless a flagged row follows.',
      ],
    ],
    Replies: [
      [
        'One request, with its redirects and body',
        `${duration(net.DEFAULT_TIMEOUT_MS)}, or \`--timeout\``,
        fails('timeout'),
      ],
      ["A command's first answer", `${duration(mcp.START_TIMEOUT_MS)}, or \`--timeout\``, fails('timeout')],
      ['One body or message, also after decompression', bytes(net.DEFAULT_MAX_BYTES), fails('too_large')],
      ['Response headers', bytes(net.MAX_HEADER_BYTES), fails('too_large')],
      ['Layers of compression', figure(MAX_ENCODINGS), fails('invalid_reply')],
      ['Depth of JSON', figure(net.MAX_JSON_DEPTH), fails('too_deep')],
      ['Arrays and objects in one document', figure(net.MAX_JSON_CONTAINERS), fails('too_large')],
      ['Redirects', figure(net.MAX_REDIRECTS), fails('too_many_redirects')],
      ['Pages of one list', figure(mcp.MAX_LIST_PAGES), fails('too_many_pages')],
      ['Items of one list', figure(mcp.MAX_LIST_ITEMS), fails('too_many_items')],
      ['The size of one list', bytes(mcp.MAX_LIST_BYTES), fails('too_large')],
      ['The time for one list', `${mcp.LIST_TIMEOUTS} times \`--timeout\``, fails('timeout')],
      ['Resumptions of one event stream', figure(mcp.MAX_RESUMPTIONS), fails('reset')],
      [
        'The wait for tools, when a server with `listChanged` lists none',
        duration(mcp.LATE_TOOLS_WAITS_MS.reduce((sum, wait) => sum + wait, 0)),
        'The list counts as empty.',
      ],
    ],
    Pacing: [
      ['Requests to one domain', `${net.DEFAULT_HOST_RATE} a second, or \`--host-rate\``, 'They wait.'],
      [
        'New tries after a 429',
        `After ${mcp.BACKOFF_MS.map(duration).join(' and ')}`,
        'The server is `throttled`.',
      ],
      ['Slowing a domain after 429s', `To 1/${MAX_SLOWDOWN} of its pace`, 'It slows no further.'],
      [
        'The wait for a `Retry-After`',
        duration(net.MAX_PAUSE_MS),
        'The URL fails as `throttled`, or after a 503 as `server_error`. The rest of its domain goes on.',
      ],
      ['Leaving that URL alone', duration(net.MAX_RETRY_AFTER_MS), 'It may be asked again.'],
    ],
    'Signs of your own outage': [
      ['Failures among the domains that were up before', JUMP, HELD],
      ['Domains probed, when none answers', `${SILENT_HOSTS} or more`, HELD],
      [
        'Failed installs among the packages of one type',
        atLeast(MOST_INSTALLS.packages, MOST_INSTALLS.share),
        KEPT,
      ],
      ['Failed installs among those that installed before', JUMP, KEPT],
    ],
    Runs: [
      [
        'Replies held in memory, of all servers in flight',
        bytes(MAX_BYTES_IN_FLIGHT),
        'One large server goes on. Any other is asked again in its turn, which costs it no points.',
      ],
      ['The opt-out file', bytes(MAX_OPT_OUT_BYTES), 'It is refused.'],
      ["Tries of a worker's job", figure(JOB_TRIES), 'The run stops, and can be resumed.'],
      ['Tries to post an alert', figure(ALERT_TRIES), 'It waits for the next run.'],
      [
        'The age of an unsent alert',
        duration(DELIVERABLE_FOR_MS),
        'It is not sent, unless it is a withdrawal or a restoration.',
      ],
    ],
    'The API': [
      ['Items on a page', figure(MAX_PAGE_SIZE), 'The answer is 400.'],
      ['`q`', characters(MAX_SEARCH_LENGTH), 'The answer is 400.'],
      ['Any other value', characters(MAX_VALUE_LENGTH), 'The answer is 400.'],
      ['Words in `q`', figure(MAX_QUERY_WORDS), 'The rest are ignored.'],
      ["A tool's description", characters(MAX_DESCRIPTION_LENGTH), 'The rest is not searched.'],
      ['Tools of one server', figure(MAX_TOOLS), 'The rest are not searched.'],
      ['Candidates counted for `total`', figure(MAX_COUNTED), '`totalIsExact` is false.'],
      ['Matches of one lookup', figure(MAX_MATCHES), '`truncated` is true.'],
      ['Values in a batch of lookups', figure(MAX_BATCH), 'The answer is 400.'],
      ['The body of that batch', bytes(MAX_BODY_KB * 1024), 'The answer is 413.'],
      ['A request to `/mcp`', bytes(MAX_MCP_BYTES), 'The answer is 413.'],
    ],
  }),
};
