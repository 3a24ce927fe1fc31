import { ABANDONED_MS } from '../../../src/common/files/edit-file.js';
import { DEFAULT_MAX_FILE_BYTES } from '../../../src/common/files/read-text.js';
import { figure } from '../../../src/common/text/wording.js';
import { MAX_CONFIG_SERVERS } from '../../../src/gate/clients/read-client-config.js';
import { MAX_ENV_FILE_BYTES } from '../../../src/gate/launch/resolve-launch.js';
import { MAX_SECRET_FILE_BYTES } from '../../../src/gate/launch/variables.js';
import { MAX_BYTES as MAX_MARKDOWN_BYTES } from '../../../src/gate/output/markdown.js';
import { MAX_POLICY_BYTES } from '../../../src/gate/policy/read-policy.js';
import { MAX_READ, REACH, TOO_LONG } from '../../../src/proxy/guard/result-orders.js';
import { MAX_REPLAY_LENGTH, UNREAD_ANSWER_MS } from '../../../src/proxy/http/resumable-streams.js';
import * as proxy from '../../../src/proxy/limits.js';
import { bytes, duration, limitsPage } from '../markdown.js';

const NO_ROOM = 'The longest-idle session ends. If none is idle, the new one is refused.';

export const LIMITS_PAGE = limitsPage('Limits of the lock, the policy and the proxy', {
  Files: [
    ['Servers in a config file', figure(MAX_CONFIG_SERVERS), 'The file is refused.'],
    ["An entry's file of variables", bytes(MAX_ENV_FILE_BYTES), 'The server is unchecked.'],
    ["A file named by OpenCode's `{file:PATH}`", bytes(MAX_SECRET_FILE_BYTES), 'The server is unchecked.'],
    ['A policy file', bytes(MAX_POLICY_BYTES), 'The file is refused.'],
    ['A lock file', bytes(DEFAULT_MAX_FILE_BYTES), 'It is not written. Use a second lock file.'],
    [
      'The folder `assay.lock.json.lock`, left by a killed `lock` command',
      duration(ABANDONED_MS),
      'The next command clears it.',
    ],
    ['A Markdown summary', bytes(MAX_MARKDOWN_BYTES), 'It is cut, so that GitHub takes it.'],
  ],
  'The proxy': [
    [
      'One message, or the whole answer to `initialize`',
      bytes(proxy.MAX_MESSAGE_BYTES),
      'The agent gets an error.',
    ],
    ['Messages in a batch', figure(proxy.MAX_BATCH_SIZE), 'The batch is refused.'],
    ['Sessions with a URL', figure(proxy.MAX_SESSIONS), NO_ROOM],
    ['Sessions with a command, each of which is a process', figure(proxy.MAX_COMMAND_SESSIONS), NO_ROOM],
    ['An idle session', duration(proxy.IDLE_SESSION_MS), 'The session ends.'],
    [
      'An agent that has stopped reading, and delays other requests to a command or HTTP+SSE server',
      duration(proxy.SLOW_AGENT_WAIT_MS),
      'The proxy stops waiting for it.',
    ],
    ['What that agent has not read', bytes(proxy.MAX_UNREAD_BYTES), 'Its stream is closed.'],
    [
      'A stream kept for an agent that resumes with `Last-Event-ID`',
      bytes(MAX_REPLAY_LENGTH),
      'The oldest events are dropped.',
    ],
    ['An unsent answer kept for that agent', duration(UNREAD_ANSWER_MS), 'It is dropped.'],
  ],
  'Orders in results': [
    ['Text on each side of a cue', `${figure(REACH)} characters`, 'It is not read.'],
    [
      'All such text in one result',
      `${figure(MAX_READ)} characters`,
      `None is read. The log says \`order:${TOO_LONG}\`, and \`orders: block\` withholds the result.`,
    ],
  ],
});
